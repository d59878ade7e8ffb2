package scaffold

import (
	"regexp"

	"github.com/gosimple/slug"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/styles"
)

// roleWords holds how the words begin that give away a role, in English, Spanish, Portuguese and French.
var roleWords = map[models.Role]*regexp.Regexp{
	models.Crop:    regexp.MustCompile(`\b(crop|agric|arable|farmland|cultiv)`),
	models.Grass:   regexp.MustCompile(`\b(grass|past[uoa]|rangeland|prairie)`),
	models.Tree:    regexp.MustCompile(`\b(forest|tree|woodland|bosque|florest|foret)`),
	models.Built:   regexp.MustCompile(`\b(built|urba|artificial|developed|settlement)`),
	models.Water:   regexp.MustCompile(`\b(water|agua|eau|lake|river)s?\b`),
	models.Wetland: regexp.MustCompile(`\b(wetland|marsh|swamp|humedal)`),
	models.Bare:    regexp.MustCompile(`\b(bare|barren)\b`),
}

var negation = regexp.MustCompile(`\b(non?|not|nao|sin|sem|sans|without)\b`)

// guessRole returns the role that a class's title points to, if it points to exactly one.
func guessRole(title string) (found models.Role) {
	words := slug.Make(title)
	for role, pattern := range roleWords {
		if pattern.MatchString(words) {
			if found != "" || negation.MatchString(words) {
				return ""
			}
			found = role
		}
	}
	return found
}

// suggestRoles guesses roles where no legend gave any. It leaves out stopgap colours, so that a role brings its own.
func suggestRoles(classes models.Legend) {
	unknown := classes.WithRole(models.Roles...).Empty()
	for i, class := range classes {
		if unknown {
			classes[i].Role = guessRole(class.Title)
		}
		if class.Color == styles.Hex(styles.Distinct(i)) {
			classes[i].Color = ""
		}
	}
}
