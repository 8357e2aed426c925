// +kubebuilder:object:generate=true
// +groupName=storage.example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Backup copies volumes to object storage on a schedule.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Schedule",type=string,JSONPath=`.spec.schedule`
type Backup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   BackupSpec   `json:"spec"`
	Status BackupStatus `json:"status,omitempty"`
}

type BackupSpec struct {
	// When to run, in cron syntax.
	// +kubebuilder:validation:MinLength=1
	Schedule string `json:"schedule"`

	// How many copies to keep.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:default=7
	KeepLast int32 `json:"keepLast,omitempty"`

	// The volumes to copy.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Volumes []Volume `json:"volumes"`
}

type Volume struct {
	// The name of a PersistentVolumeClaim in the same namespace.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// +kubebuilder:validation:Enum=None;Gzip;Zstd
	// +kubebuilder:default=Zstd
	Compression string `json:"compression,omitempty"`
}

type BackupStatus struct {
	// When the last copy was finished.
	LastRun *metav1.Time `json:"lastRun,omitempty"`

	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
