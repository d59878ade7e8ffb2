package region

// ScenarioSpec is a departure from the trend.
type ScenarioSpec struct {
	Protect []Source              `toml:"protect"`
	Drivers map[string]DriverSpec `toml:"drivers"`
}

func (r *Region) loadScenarios() error {
	return nil
}
