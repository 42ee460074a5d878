package dev.ringway.cli.planning;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.KeysOption;
import dev.ringway.cli.common.Placed;
import dev.ringway.cli.common.PlacementOptions;
import dev.ringway.hash.KeyHash;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringway locate}. */
@Command(
        description = "Print each key, a tab, and its owners joined by commas.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Example: ringway locate --servers examples/cache.csv user:42"})
public final class LocateCommand implements Runnable {
    private final Console console;

    @Parameters(paramLabel = "KEY", description = "Keys to look up. Put -- before any that starts with a dash.")
    List<String> named = new ArrayList<>();

    @Mixin
    PlacementOptions placement = new PlacementOptions();

    @Mixin
    KeysOption keys = new KeysOption();

    @Option(names = "--json", description = "Print a JSON list of keys and owners.")
    boolean json;

    public LocateCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        Locations locations = open();
        if (named.isEmpty() && !keys.isGiven()) {
            throw CommandFailure.badInput("name some keys, or give --keys FILE, or --keys - for standard input");
        }
        if (named.stream().anyMatch(key -> key.contains("\uFFFD"))) {
            throw CommandFailure.badInput("a key is not valid UTF-8 text; pass it with --keys, which takes any bytes");
        }
        named.forEach(key -> locations.accept(key, 1));
        keys.stream(console, locations, locations::flush);
        locations.finish();
    }

    private Locations open() {
        Console.Output out = console.out();
        Optional<KeyHash> tokens = placement.tokenOutput(console);
        if (tokens.isPresent()) {
            return json ? JsonLocations.ofTokens(tokens.get(), out) : new TokenLocations(tokens.get(), out);
        }
        Placed placed = placement.load(console);
        return json ? JsonLocations.ofOwners(placed, out) : new TextLocations(placed, out);
    }
}
