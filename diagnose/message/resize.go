package message

// The faults that only a resize has.
const (
	// ModifiedRecently means that the cloud limits how often one volume may be changed.
	ModifiedRecently Fault = "modified-recently"
	// NeedsDetach means that the volume can grow only while no node has it.
	NeedsDetach Fault = "needs-detach"
	// CannotExpand means that the driver or the type of volume cannot grow at all.
	CannotExpand Fault = "cannot-expand"
	// NoExpandSecret means that the driver needs a Secret to grow the volume, and the PersistentVolume names none.
	NoExpandSecret Fault = "no-expand-secret"
)

var (
	resizeFaults = []wording[Fault]{
		means(Conflict, `the object has been modified|can't patch status`),
		means(ModifiedRecently, `VolumeModificationRateExceeded|modification rate|IncorrectModificationState|modification state|in OPTIMIZING state`),
		rateLimited,
		means(NeedsDetach, `offline (?:volume )?(?:expansion|resiz)|online (?:volume )?(?:expansion|resiz\w+) (?:is )?not supported|`+
			`not support online|volume state attached|currently (?:published|attached)|attached to (?:a )?running|requires? .{0,30}(?:deallocated|detached)|`+
			`(?:volume|disk) .{0,80}(?:is in use|is attached)|in-use`),
		means(CannotExpand, `code = Unimplemented|(?:expansion|expand|resiz\w+) (?:is )?not supported|not support (?:volume )?(?:expan|resiz)`),
		means(BadSize, `code = OutOfRange|too large|cannot be larger|(?:exceeds|greater than|larger than) (?:the )?max|maximum (?:\w+ )?size`),
		// resize2fs says "Permission denied" of a filesystem that has errors.
		means(Filesystem, `resize2fs|xfs_growfs|e2fsck|resize of device|bad magic number|Structure needs cleaning`),
		means(NoExpandSecret, `provided secret is empty|secrets cannot be nil or empty`),
		denied, keyRefused,
		means(NoSpace, `not enough|no enough space|insufficient (?:free )?(?:space|storage|capacity)|no space left|out of space|cannot schedule \d+ more bytes`),
		slow,
	}
	modificationWait = compile(`at least (\d{1,3}) hours`)
)

// ResizeFault classifies the error of a volume's or a filesystem's expansion.
func ResizeFault(text string) Fault {
	if _, exceeded := ParseCloudQuota(text); exceeded {
		return QuotaExceeded
	}
	return firstMeaning(withoutNames(text), resizeFaults, OtherFault)
}

// ModificationWait returns the hours that the cloud says must pass between two changes of a volume, or 0.
func ModificationWait(text string) int { return parseCount(group(modificationWait, text)) }
