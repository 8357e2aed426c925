// +kubebuilder:object:generate=true
// +groupName=example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Copied from a program that reads its settings from a YAML file.
type ScrapeSpec struct {
	JobName string `yaml:"jobName"`
	Path    string `yaml:"path,omitempty"`
}

// +kubebuilder:object:root=true
type Scrape struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ScrapeSpec `json:"spec"`
}
