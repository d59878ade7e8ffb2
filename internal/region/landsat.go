package region

// LandsatSpec names the scenes that built-up maps are made from.
type LandsatSpec struct {
	Scenes string `toml:"scenes"`
	Years  []int  `toml:"years"`
}
