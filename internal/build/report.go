package build

func (j *job) writeReport() error {
	return nil
}
