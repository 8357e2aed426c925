// +groupName=charts.example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// A Release installs one chart.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=rel
type Release struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ReleaseSpec `json:"spec"`
}

type ReleaseSpec struct {
	// The chart's name.
	Chart string `json:"chart"`

	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:default=3
	Retries int32 `json:"retries,omitempty"`

	// Passed to the chart as they are.
	Values *runtime.RawExtension `json:"values,omitempty"`
}
