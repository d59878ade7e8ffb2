package build

func (j *job) sprawl() error {
	return nil
}
