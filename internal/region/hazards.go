package region

// HazardSpec is a kind of change to rank the land by.
type HazardSpec struct {
	From  []string `toml:"from"`
	To    []string `toml:"to"`
	Title string   `toml:"title"`
	// Waive is the reason to publish the hazard even if it fails a release check.
	Waive string `toml:"waive"`
}
