package metrics

// Audit says how far the change between the observed maps can be believed. Intensities follow the intensity analysis of
// Aldwaik and Pontius (2012), and are in per cent a year.
type Audit struct {
	// Uniform is the intensity that every interval would have if change were spread evenly over time.
	Uniform   float64     `json:"uniform"`
	Intervals []Intensity `json:"intervals"`
	// Flicker lists the pairs of classes between which land goes back and forth, largest first. It takes three maps.
	Flicker []Flicker `json:"flicker,omitempty"`
	// Implausible lists the transitions that land seldom really makes, largest first.
	Implausible []Implausible `json:"implausible,omitempty"`
	Demand      Demand        `json:"demand"`
	// Findings puts into sentences whatever above deserves a reader's attention, the gravest first.
	Findings []string `json:"findings,omitempty"`
}

// Intensity describes the change in one interval.
type Intensity struct {
	From     int     `json:"from"`
	To       int     `json:"to"`
	Hectares float64 `json:"hectares"`
	// Change is a share of the region. The interval is fast if it is above Audit.Uniform.
	Change float64 `json:"change"`
	// Gain is a share of the class at the end, and Loss of the class at the start. Above Change, a class is active.
	Gain []float64 `json:"gain"`
	Loss []float64 `json:"loss"`
	// Transition, as [from][to], is a share of the losing class. Above UniformGain[to], the gain targets that class.
	Transition  [][]float64 `json:"transition"`
	UniformGain []float64   `json:"uniform_gain"`
	// Suspect is true if the two maps look as if they were made by different methods.
	Suspect bool `json:"suspect,omitempty"`
}

// Flicker is the change between two classes, in either direction, that the next or the previous map undoes.
type Flicker struct {
	// Classes holds two positions in Metrics.Classes, from 0.
	Classes [2]int `json:"classes"`
	// Percent is a share of all the change observed.
	Percent float64 `json:"percent"`
}

// Implausible is a transition, summed over all intervals, that is more likely a mapping error than change.
type Implausible struct {
	// From and To are positions in Metrics.Classes, from 0.
	From     int     `json:"from"`
	To       int     `json:"to"`
	Hectares float64 `json:"hectares"`
	// Percent is a share of all the change observed.
	Percent float64 `json:"percent"`
}

// Demand shows what noise would do to the amount of change from the newest map to Year.
type Demand struct {
	Year int `json:"year"`
	// RawHectares compounds the last interval as it was mapped. Hectares is what the trend gives.
	RawHectares float64 `json:"raw_hectares"`
	Hectares    float64 `json:"hectares"`
}
