package models

// Hash scrambles a cell's index, so that ties and samples do not follow scan order.
// For one seed no two cells collide, and Unhash undoes it.
func Hash(cell int, seed uint32) uint32 {
	x := uint32(cell) ^ seed*0x9e3779b9
	x = (x ^ x>>16) * 0x85ebca6b
	x = (x ^ x>>16) * 0xc2b2ae35
	return x ^ x>>16
}

// Unhash returns the cell that Hash turned into x. Its factors are the inverses of Hash's, modulo 2³².
func Unhash(x, seed uint32) int {
	x = (x ^ x>>16) * 0x7ed1b41d
	x = (x ^ x>>16) * 0xa5cb9243
	return int(x ^ x>>16 ^ seed*0x9e3779b9)
}
