// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type Backup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   BackupSpec   `json:"spec"`
	Status BackupStatus `json:"status,omitempty"`
}

type BackupSpec struct {
	// The bucket that takes the copies.
	// +kubebuilder:validation:Pattern=`[a-z0-9-]+`
	Bucket string `json:"bucket"`

	// How long a copy is kept.
	Retention *metav1.Duration `json:"retention,omitempty"`

	// +kubebuilder:default=true
	Compress bool `json:"compress,omitempty"`
}

type BackupStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
