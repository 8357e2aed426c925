// +kubebuilder:object:generate=true
// +groupName=example.com
package v1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type DashboardSpec struct {
	// The dashboard, as its editor exports it.
	// +kubebuilder:pruning:PreserveUnknownFields
	Model json.RawMessage `json:"model"`
}

// +kubebuilder:object:root=true
type Dashboard struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec DashboardSpec `json:"spec"`
}
