package dev.ringway.proxy.versus;

import dev.ringway.testing.Await;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Sends the same writes through both proxies, and notes what Ringway's replies allow each key to hold. */
final class Clients {
    private static final int KEYS = 180;

    final History history = new History();
    final List<String> keys;
    private final Setup setup;
    private final Dialect dialect;
    private final Pair pair;
    private final Random random;
    private long version;

    Clients(Setup setup, Pair pair, Random random) {
        this.setup = setup;
        this.pair = pair;
        this.random = random;
        dialect = setup.dialect();
        keys = IntStream.range(0, KEYS).mapToObj(dialect::key).toList();
    }

    private String text() {
        return "v" + ++version;
    }

    // Not from the seed, as the number of tries varies from run to run.
    private long hours() {
        return version % 4 == 0 ? Value.FOR_EVER : version % 4;
    }

    /**
     * Makes every key anew but the deleted ones, until each lies on its owner in both deployments. So each fault starts
     * level, and whatever earlier ones left elsewhere is an old value.
     */
    void refill() {
        List<String> live =
                keys.stream().filter(key -> !history.wasDeleted(key)).toList();
        Await.until("all keys are written to their owners", () -> {
            List<Write> writes = live.stream()
                    .flatMap(key -> dialect.create(key, text(), hours()).stream())
                    .toList();
            if (setup.ofReplicas()) {
                writeAtPrimaries(writes);
                Await.until("the replicas have them", () -> lieOnOwners(live));
                return true;
            }
            return send(writes).isEmpty() && lieOnOwners(live);
        });
    }

    private void writeAtPrimaries(List<Write> writes) {
        pair.each(side -> IntStream.range(0, side.size())
                .forEach(server -> side.writeAt(
                        server,
                        writes.stream()
                                .filter(write -> side.ownerOf(write.key()) == server)
                                .toList())));
        history.note(writes, Collections.nCopies(writes.size(), true));
    }

    private boolean lieOnOwners(List<String> some) {
        return pair.all(side -> {
            List<Map<String, Value>> held = side.readAtServers(some);
            return some.stream()
                    .allMatch(key ->
                            history.isCurrent(key, held.get(side.ownerOf(key)).get(key)));
        });
    }

    /**
     * Replaces, deletes or adds to a third of the keys.
     *
     * @param insisting whether both proxies must take the replacements and deletions in the end
     */
    void writeSome(boolean insisting) {
        if (setup.ofReplicas()) {
            return;
        }
        List<String> replaced = new ArrayList<>();
        List<Write> writes = new ArrayList<>();
        Set<String> due = new LinkedHashSet<>();
        for (String key : keys) {
            int choice = random.nextInt(15);
            if (choice < 2 && Dialect.isString(key)) {
                writes.add(dialect.set(key, text(), hours()));
                replaced.add(key);
                due.add(key);
            } else if (choice == 2) {
                writes.add(dialect.delete(key));
                due.add(key);
            } else if (choice < 5) {
                writes.add(dialect.add(key, text()));
            }
        }
        due.retainAll(send(writes));
        // Each try has a new value, so one that a paused server runs late is an old value.
        Await.until("both proxies take the writes that replace or delete a key", () -> {
            if (insisting && !due.isEmpty()) {
                due.retainAll(send(due.stream()
                        .map(key -> replaced.contains(key) ? dialect.set(key, text(), hours()) : dialect.delete(key))
                        .toList()));
            }
            return !insisting || due.isEmpty();
        });
    }

    /** Returns the keys of the writes that either proxy did not acknowledge. */
    private Set<String> send(List<Write> writes) {
        Pair.Both<List<Boolean>> acknowledged = pair.ask(side -> side.write(writes));
        history.note(writes, acknowledged.ours());
        Set<String> failed = new LinkedHashSet<>();
        for (int at = 0; at < writes.size(); at++) {
            if (!acknowledged.ours().get(at) || !acknowledged.theirs().get(at)) {
                failed.add(writes.get(at).key());
            }
        }
        return failed;
    }
}
