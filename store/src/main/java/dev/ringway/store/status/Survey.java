package dev.ringway.store.status;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.net.transport.Address;
import dev.ringway.store.client.Login;
import dev.ringway.store.client.RedisLink;
import dev.ringway.store.client.ServerException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongSupplier;

/** Asks every node of a store for its vitals, from outside and all at once. */
public final class Survey {
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    private final ClusterMap map;
    private final Login login;
    private final Map<Long, Vitals> answers = new ConcurrentHashMap<>();
    private final Map<Long, String> silences = new ConcurrentHashMap<>();
    private final Queue<ServerException> refusals = new ConcurrentLinkedQueue<>();

    private Survey(ClusterMap map, Login login) {
        this.map = map;
        this.login = login;
    }

    /**
     * Throws a {@link ServerException} if nodes run but none takes the login, which says nothing of their health.
     *
     * @param homeEpoch reads the home again, to tell a map that has gone back from one that has just been changed
     */
    public static Diagnosis of(ClusterMap map, Login login, LongSupplier homeEpoch) {
        Survey survey = new Survey(map, login);
        List<CompletableFuture<Void>> calls = map.roster().orElseThrow().members().stream()
                .filter(member -> !member.isVacant())
                .map(member -> CompletableFuture.runAsync(() -> survey.ask(member), call -> new Thread(call).start()))
                .toList();
        calls.forEach(CompletableFuture::join);
        if (survey.answers.isEmpty() && !survey.refusals.isEmpty()) {
            throw survey.refusals.remove();
        }
        long newest = survey.answers.values().stream()
                .mapToLong(vitals -> vitals.get(Vital.EPOCH))
                .max()
                .orElse(0);
        boolean homeIsBehind = newest > map.epoch() && newest > homeEpoch.getAsLong();
        return new Diagnosis(map, survey.answers, survey.silences, homeIsBehind);
    }

    private void ask(Member member) {
        try (RedisLink link = RedisLink.open(Address.parse(member.address()), login, PATIENCE)) {
            Vitals vitals = new Vitals(link.info("ringway"));
            if (vitals.cluster().equals(map.cluster()) && vitals.get(Vital.MEMBER) == member.id()) {
                answers.put(member.id(), vitals);
            } else {
                silences.put(member.id(), member.address() + ": another server answers there");
            }
        } catch (ServerException e) {
            silences.put(member.id(), String.valueOf(e.getMessage()));
            if (e.kind() == ServerException.Kind.LOGIN || e.kind() == ServerException.Kind.HUNG_UP) {
                refusals.add(e);
            }
        }
    }
}
