// +kubebuilder:object:generate=true
// +groupName=example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type GatewaySpec struct {
	// +listType=map
	// +listMapKey=name
	Listeners []Listener `json:"listeners"`
}

type Listener struct {
	Name string `json:"name,omitempty"`
	Port int32  `json:"port"`
}

// +kubebuilder:object:root=true
type Gateway struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GatewaySpec `json:"spec"`
}
