package dev.ringway.proxy.versus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Compares what the two proxies keep. Ringway is given time to keep as much as twemproxy, and none to stop serving an
 * old value: each of its answers is judged at once.
 */
final class Audit {
    private static final List<String> FOREIGN = IntStream.range(0, 40)
            .mapToObj(i -> "string:" + i + ":of-another-program")
            .toList();

    private final Setup setup;
    private final Pair pair;
    private final List<String> keys;
    private final History history;

    Audit(Setup setup, Pair pair, Clients clients) {
        this.setup = setup;
        this.pair = pair;
        keys = clients.keys;
        history = clients.history;
    }

    /** Stores another program's keys on a server that is new or has lost them. */
    void plantForeignKeys(Deployment side, int server) {
        List<Write> writes = FOREIGN.stream().map(key -> foreign(key, server)).toList();
        Await.until("the server takes keys", () -> !side.writeAt(server, writes).contains(false));
    }

    // Each server has its own values, so a key that was moved from another shows.
    private Write foreign(String key, int server) {
        return setup.dialect().set(key, "on-" + server, FOREIGN.indexOf(key) % 2 == 0 ? Value.FOR_EVER : 1);
    }

    /** Reads all keys through a proxy. Ringway may not give an old value, nor call a key missing where it should fail. */
    Map<String, Value> read(Deployment side) {
        Map<String, Value> found = side.read(keys);
        boolean mayMiss = setup.ejects() || !setup.isDurable();
        found.forEach((key, value) -> {
            boolean wrong = history.isWrong(key, value) || (!mayMiss && !value.exists() && history.surelyExists(key));
            if (wrong && side.equals(pair.ours())) {
                throw new AssertionError(
                        "Ringway served " + value + " for " + key + ", which holds one of " + history.of(key));
            }
        });
        return found;
    }

    /** Waits until both proxies send each server its keys again, and reads all the while. */
    void awaitAllServersInUse() {
        pair.each(side -> {
            List<String> markers = IntStream.range(0, side.size())
                    .mapToObj(server -> IntStream.iterate(0, i -> i + 1)
                            .mapToObj(i -> "string:" + i + ":marker")
                            .filter(key -> side.ownerOf(key) == server)
                            .findFirst()
                            .orElseThrow())
                    .toList();
            String name = side.equals(pair.ours()) ? "Ringway" : "twemproxy";
            Await.until(name + " reads from every server", () -> {
                read(side);
                for (int server = 0; server < markers.size(); server++) {
                    side.writeAt(
                            server, List.of(setup.dialect().set(markers.get(server), "" + server, Value.FOR_EVER)));
                }
                Map<String, Value> found = side.read(markers);
                return markers.stream()
                        .allMatch(key -> found.getOrDefault(key, Value.ABSENT)
                                .members()
                                .equals(List.of("" + side.ownerOf(key))));
            });
        });
    }

    /** While a server is away, whatever twemproxy serves must be served. */
    void compareInOutage() {
        Map<String, Value> theirs = new HashMap<>(pair.ask(this::read).theirs());
        if (setup.ejects() && theirs.size() < keys.size()) {
            theirs.putAll(read(pair.theirs())); // It tried the server again, and has now ejected it again.
        }
        awaitNoShortfall(() -> shortfall("readable in the outage", served(theirs), served(read(pair.ours())), false));
    }

    /**
     * Once all is mended, whatever twemproxy serves or has left on a server must be there too.
     *
     * @param lossless whether the servers lost nothing, so that every key must be there even if twemproxy mislaid it
     */
    void compareMended(boolean lossless) {
        awaitAllServersInUse();
        Predicate<String> theyServe = served(read(pair.theirs()));
        Predicate<String> theyHold = held(pair.theirs().readAtServers(keys));
        assertThat(keys.stream().filter(theyHold))
                .as("keys that twemproxy kept")
                .hasSizeGreaterThan(keys.size() / 10);
        awaitNoShortfall(() -> {
            List<Map<String, Value>> weHold = pair.ours().readAtServers(keys);
            List<String> faults = new ArrayList<>();
            faults.addAll(shortfall("readable", theyServe, served(read(pair.ours())), lossless));
            faults.addAll(shortfall("on the servers", theyHold, held(weHold), lossless));
            keys.stream()
                    .filter(key -> history.isWrong(
                            key, weHold.get(pair.ours().ownerOf(key)).get(key)))
                    .findFirst()
                    .ifPresent(key -> faults.add("the owner of " + key + " still has an old value"));
            Pair.Both<Long> foreign = pair.ask(this::countForeignKeys);
            if (foreign.ours() < (long) FOREIGN.size() * pair.ours().size()) {
                faults.add("of the other program's keys, twemproxy left " + foreign.theirs() + " and Ringway "
                        + foreign.ours());
            }
            return faults;
        });
    }

    private Predicate<String> served(Map<String, Value> found) {
        return key -> history.isCurrent(key, found.get(key));
    }

    private Predicate<String> held(List<Map<String, Value>> servers) {
        return key -> servers.stream().anyMatch(server -> history.isCurrent(key, server.get(key)));
    }

    private long countForeignKeys(Deployment side) {
        List<Map<String, Value>> held = side.readAtServers(FOREIGN);
        return IntStream.range(0, held.size())
                .mapToLong(server -> FOREIGN.stream()
                        .filter(key -> foreign(key, server)
                                .effect()
                                .apply(Value.ABSENT)
                                .equals(held.get(server).get(key)))
                        .count())
                .sum();
    }

    private List<String> shortfall(String where, Predicate<String> theirs, Predicate<String> ours, boolean allAreDue) {
        List<String> missing = keys.stream()
                .filter(key -> history.surelyExists(key) && (allAreDue || theirs.test(key)) && !ours.test(key))
                .toList();
        if (missing.isEmpty()) {
            return List.of();
        }
        String key = missing.get(0);
        return List.of(
                "%s with their value and life: %d keys with twemproxy and %d with Ringway, which lacks %d. %s should be one of %s, and reads %s"
                        .formatted(
                                where,
                                keys.stream().filter(theirs).count(),
                                keys.stream().filter(ours).count(),
                                missing.size(),
                                key,
                                history.of(key),
                                pair.ours().read(List.of(key)).get(key)));
    }

    private static void awaitNoShortfall(Supplier<List<String>> check) {
        Await.until("Ringway keeps as much as twemproxy", () -> {
            List<String> faults = check.get();
            if (!faults.isEmpty()) {
                throw new IllegalStateException(String.join("\n", faults)); // The last one is shown if time runs out.
            }
            return true;
        });
    }
}
