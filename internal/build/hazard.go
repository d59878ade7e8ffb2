package build

func (j *job) hazard() error {
	return nil
}
