package sprawl

// Range is a number of hectares, with the 10 % and 90 % points of what it may turn out to be.
type Range struct {
	Low     float64 `json:"low"`
	Central float64 `json:"central"`
	High    float64 `json:"high"`
}
