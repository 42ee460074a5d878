package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.map.MapFile;
import dev.ringway.membership.home.Home;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Puts back the map of a local store, if it is missing or older than a copy that one of the nodes kept. */
final class LostMap {
    private record Copy(Path file, ClusterMap map) {}

    private final LocalStore store;
    private final Console console;
    private final List<Copy> copies;

    /** Reads the copies before the map, which can then be older only if it was lost. */
    LostMap(LocalStore store, Console console) {
        this.store = store;
        this.console = console;
        copies = store.nodesWithData().stream()
                .flatMap(node -> store.keptMap(node).map(map -> new Copy(store.keptMapOf(node), map)).stream())
                .sorted(Comparator.comparingLong(copy -> -copy.map.epoch()))
                .toList();
    }

    void restore(Home home) {
        boolean done = false;
        while (!done) {
            done = home.snapshot().map(this::replaceIfOlder).orElseGet(() -> create(home));
        }
    }

    private boolean create(Home home) {
        if (copies.isEmpty()) {
            throw CommandFailure.failed(store.map() + " is missing, and no node has a readable copy of it; put it"
                    + " back, or start a new store in another --dir");
        }
        Copy newest = copies.get(0);
        for (Copy other : copies) {
            if (!other.map.cluster().equals(newest.map.cluster())) {
                throw CommandFailure.failed(store.map() + " is missing, and " + newest.file + " and " + other.file
                        + " are of different stores; copy the one that belongs here in its place");
            }
        }
        return announce(home.create(MapFile.toBytes(newest.map)), "was missing", newest);
    }

    private boolean replaceIfOlder(Home.Snapshot found) {
        ClusterMap stored = parse(found.map());
        Optional<Copy> newer = copies.stream()
                .filter(copy -> copy.map.cluster().equals(stored.cluster()) && copy.map.epoch() > stored.epoch())
                .findFirst();
        return newer.isEmpty()
                || announce(
                        found.commit().replace(MapFile.toBytes(newer.get().map)),
                        "had gone back to epoch " + stored.epoch(),
                        newer.get());
    }

    // What cannot be read may be of a later release, or no map at all, so it is not overwritten.
    private ClusterMap parse(byte[] stored) {
        try {
            return MapFile.parse(TextFile.decode(store.map().toString(), stored));
        } catch (InputException e) {
            if (copies.isEmpty()) {
                throw e;
            }
            throw CommandFailure.badInput(e.getMessage() + ". If it is damaged, move it aside, and 'ringway up' puts"
                    + " back the newest copy, " + copies.get(0).file);
        }
    }

    private boolean announce(boolean restored, String fault, Copy copy) {
        if (restored) {
            console.say(store.map() + " " + fault + ". It is restored from the newest copy, " + copy.file
                    + ", of epoch " + copy.map.epoch() + ".");
        }
        return restored;
    }
}
