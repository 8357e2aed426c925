// +kubebuilder:object:generate=true
// +groupName=example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:validation:Enum=HTTP;HTTPS;TCP;UDP
type Protocol string

type ProbeSpec struct {
	// Only the web protocols can be probed.
	// +kubebuilder:validation:Enum=HTTP;HTTPS
	Protocol Protocol `json:"protocol"`
}

// +kubebuilder:object:root=true
type Probe struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ProbeSpec `json:"spec"`
}
