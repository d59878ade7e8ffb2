package main

import (
	"bufio"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/landcast-maps/landcast/internal/legends"
	"github.com/landcast-maps/landcast/internal/scaffold"
	"github.com/landcast-maps/landcast/models"
)

func initCommand() *cobra.Command {
	var options scaffold.Options
	var years string
	var area publicArea
	command := &cobra.Command{
		Use:   "init FILE... | --bbox W,S,E,N | --boundary FILE",
		Short: "Write a commented region file from land-cover maps, or from public data for an area",
		RunE: func(command *cobra.Command, paths []string) (err error) {
			if options.Years, err = scaffold.ParseYears(years); err != nil {
				return err
			}
			if err := area.write(command, paths, options); err != nil {
				return err
			}
			command.Printf("\nNext: landcast check %s, then landcast build %[1]s\n", options.Out)
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Out, "out", "region.toml", "the file to write")
	flags.BoolVar(&options.Force, "force", false, "replace the file if it is there")
	flags.StringVar(&years, "years", "", "the year of each map or band, in order, as in 1990,2000,2010-2020")
	flags.StringVar(&options.Legend, "legend", "", "a .csv or .qml file, or one of "+strings.Join(legends.Names(), ", "))
	flags.StringVar(&options.Field, "field", "", "the field that holds the classes of polygons")
	area.addFlags(command)
	return command
}

func initFromFiles(command *cobra.Command, paths []string, options scaffold.Options) error {
	if len(paths) == 0 {
		return errors.New("name the maps, as in landcast init cover_2010.tif cover_2020.tif, or an area with --bbox")
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		answers := bufio.NewReader(command.InOrStdin())
		options.Ask = func(question string) (string, error) {
			command.PrintErr(question, " ")
			answer, err := answers.ReadString('\n')
			return strings.TrimSpace(answer), err
		}
	}
	file, err := scaffold.FromFiles(command.Context(), paths, options)
	if err != nil {
		return err
	}
	command.Printf("Wrote %s\n  Maps: %s\n  Classes: %d\n", options.Out, strings.Join(slices.Sorted(maps.Keys(file.Maps)), ", "), len(file.Classes))
	if file.Legend != "" {
		command.Println("  Legend:", file.Legend)
	}
	if len(file.Drivers) > 0 {
		command.Println("  Drivers:", strings.Join(slices.Sorted(maps.Keys(file.Drivers)), ", "))
	}
	if file.Classes.WithRole(models.Roles...).Empty() {
		command.Println("No class has a role yet. Give them roles to get the standard hazards and the sprawl model.")
	} else {
		command.Println("Read the classes' roles, as the hazards and the sprawl model follow from them.")
	}
	return nil
}
