// +kubebuilder:object:generate=true
// +groupName=example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type PoolSpec struct {
	Template WorkerTemplate `json:"template"`
}

type WorkerTemplate struct {
	// The labels and annotations to give each worker.
	Metadata metav1.ObjectMeta `json:"metadata,omitempty"`

	Image string `json:"image"`
}

// +kubebuilder:object:root=true
type Pool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PoolSpec `json:"spec"`
}
