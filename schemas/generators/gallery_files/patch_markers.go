// +kubebuilder:object:generate=true
// +groupName=example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type ProxySpec struct {
	// Each team adds the routes to its own services.
	// +patchStrategy=merge
	// +patchMergeKey=name
	Routes []Route `json:"routes,omitempty"`
}

type Route struct {
	Name    string `json:"name"`
	Backend string `json:"backend"`
}

// +kubebuilder:object:root=true
type Proxy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ProxySpec `json:"spec"`
}
