package dev.ringway.store.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cluster.Roster.Member;
import dev.ringway.store.client.InfoText;
import dev.ringway.store.peer.Kind;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.peer.PeerLink;
import dev.ringway.store.status.Vitals;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gathers every node's vitals over the peers' links, and gives this node's to peers that ask. Runs on the loop. */
final class Roundup {
    private static final long PATIENCE_MILLIS = 2000;

    private final Monitor monitor;
    private final Mesh mesh;
    private final Map<Long, Vitals> answers = new HashMap<>();
    private final Set<Long> awaited = new HashSet<>();
    private @Nullable CompletableFuture<Map<Long, Vitals>> round;
    private Runnable cancelTimer = () -> {};

    Roundup(Monitor monitor, Mesh mesh) {
        this.monitor = monitor;
        this.mesh = mesh;
        mesh.on(
                Kind.VITALS_WANTED,
                (link, none) -> link.send(
                        Kind.VITALS, String.join("\n", monitor.vitals().lines()).getBytes(UTF_8)));
        mesh.on(Kind.VITALS, (link, text) -> {
            if (awaited.remove(link.member())) {
                answers.put(
                        link.member(),
                        new Vitals(InfoText.fields(UTF_8.decode(text).toString())));
                if (awaited.isEmpty()) {
                    finish();
                }
            }
        });
    }

    /** Returns the vitals of the members that answer in time, by id. Callers share a round that is under way. */
    CompletableFuture<Map<Long, Vitals>> gather() {
        if (round != null) {
            return round;
        }
        CompletableFuture<Map<Long, Vitals>> begun = new CompletableFuture<>();
        round = begun;
        for (Member member : monitor.node().directory().get().roster().members()) {
            PeerLink link = mesh.linkTo(member.id());
            if (link != null) {
                awaited.add(member.id());
                link.send(Kind.VITALS_WANTED, new byte[1]);
            }
        }
        cancelTimer = monitor.node().loop().schedule(awaited.isEmpty() ? 0 : PATIENCE_MILLIS, this::finish);
        return begun;
    }

    private void finish() {
        cancelTimer.run();
        answers.put(monitor.node().engine().self(), monitor.vitals());
        if (round != null) {
            round.complete(Map.copyOf(answers));
        }
        round = null;
        answers.clear();
        awaited.clear();
    }
}
