package dev.ringway.bench.store;

import dev.ringway.testing.Await;
import dev.ringway.testing.Ports;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KV;
import io.etcd.jetcd.maintenance.StatusResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.PutOption;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Three members at their defaults. The client talks to the leader, which saves etcd a hop. */
final class Etcd implements Contender {
    private final Servers servers = new Servers();
    private final int port = Ports.freeRun(6);
    private final Client client;
    private final KV keys;

    Etcd() {
        String members = IntStream.range(0, 3)
                .mapToObj(node -> "e" + node + "=" + url(3 + node))
                .collect(Collectors.joining(","));
        for (int node = 0; node < 3; node++) {
            servers.start("etcd --config-file etcd.yml", "etcd.yml", """
                    name: e%d
                    data-dir: data
                    listen-client-urls: %2$s
                    advertise-client-urls: %2$s
                    listen-peer-urls: %3$s
                    initial-advertise-peer-urls: %3$s
                    initial-cluster: %4$s
                    """.formatted(node, url(node), url(3 + node), members));
        }
        try (Client any = Client.builder().endpoints(url(0)).build()) {
            Await.until("etcd has a leader", () -> IntStream.range(0, 3).anyMatch(node -> leads(any, node)));
            int leader = IntStream.range(0, 3)
                    .filter(node -> leads(any, node))
                    .findAny()
                    .orElseThrow();
            client = Client.builder().endpoints(url(leader)).build();
        }
        keys = client.getKVClient();
    }

    private String url(int offset) {
        return "http://127.0.0.1:" + (port + offset);
    }

    private boolean leads(Client any, int node) {
        servers.all().get(node).awaitPort(port + node);
        StatusResponse status = any.getMaintenanceClient().statusMember(url(node)).join();
        return status.getLeader() == status.getHeader().getMemberId();
    }

    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public void run(Tally tally) {
        Contender.keepInFlight(tally, key -> request(tally.load, ByteSequence.from(key)));
    }

    private CompletionStage<?> request(Load load, ByteSequence key) {
        return switch (load.kind()) {
            case WRITE -> keys.put(key, ByteSequence.from(load.randomValue()));
            case READ -> keys.get(key);
            case CREATE -> putIf(key, 0, load);
            // A conflict is counted as done, which favours etcd.
            case INCREMENT ->
                keys.get(key)
                        .thenCompose(found -> putIf(
                                key,
                                found.getCount() == 0 ? 0 : found.getKvs().get(0).getVersion(),
                                load.on(1, Long.BYTES)));
        };
    }

    private CompletionStage<?> putIf(ByteSequence key, long version, Load load) {
        return keys.txn()
                .If(new Cmp(key, Cmp.Op.EQUAL, CmpTarget.version(version)))
                .Then(Op.put(key, ByteSequence.from(load.randomValue()), PutOption.DEFAULT))
                .commit();
    }

    @Override
    public List<Long> pids() {
        return servers.pids();
    }

    @Override
    public void close() {
        client.close();
        servers.close();
    }
}
