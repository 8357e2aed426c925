// +kubebuilder:object:generate=true
// +groupName=example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type MenuSpec struct {
	Top Entry `json:"top"`
}

type Entry struct {
	Label    string  `json:"label"`
	Children []Entry `json:"children,omitempty"`
}

// +kubebuilder:object:root=true
type Menu struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec MenuSpec `json:"spec"`
}
