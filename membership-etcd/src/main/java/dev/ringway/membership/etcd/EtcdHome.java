package dev.ringway.membership.etcd;

import static dev.ringway.membership.etcd.Requests.NO_LEASE;
import static dev.ringway.membership.etcd.Requests.createdIn;
import static dev.ringway.membership.etcd.Requests.get;
import static dev.ringway.membership.etcd.Requests.putIf;

import com.google.protobuf.ByteString;
import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeAddress;
import dev.ringway.membership.home.Tls;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.TxnRequest;
import io.etcd.jetcd.api.TxnResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The map under the key {@code PATH/map}, and each registration under {@code PATH/processes/} with a lease. */
final class EtcdHome implements Home {
    // A request may have 1,572,864 bytes, unless --max-request-bytes says otherwise.
    private static final int CAPACITY = 1_500_000;

    private final String where;
    private final ByteString map;
    private final ByteString processes;
    private final ByteString pastProcesses;
    private final Duration lease;
    private final boolean anonymous;
    private final Client client;

    EtcdHome(HomeAddress address, Access access) {
        where = address.toString();
        map = ByteString.copyFromUtf8(address.path() + "/map");
        processes = ByteString.copyFromUtf8(address.path() + "/processes/");
        pastProcesses = ByteString.copyFromUtf8(address.path() + "/processes" + (char) ('/' + 1));
        lease = Duration.ofSeconds(Math.max(1, access.lease().toSeconds()));
        anonymous =
                access.login().isEmpty() && access.tls().flatMap(Tls::identity).isEmpty();
        client = new Client(address, access);
    }

    @Override
    public String where() {
        return where;
    }

    // What this client may do without saying who it is, any client may.
    @Override
    public boolean isOpenToAll() {
        return anonymous;
    }

    @Override
    public int capacity() {
        return CAPACITY;
    }

    @Override
    public Optional<byte[]> read() {
        return client.read(KVGrpc.getRangeMethod(), get(map).build()).getKvsList().stream()
                .findFirst()
                .map(stored -> stored.getValue().toByteArray());
    }

    @Override
    public Optional<Snapshot> snapshot() {
        TxnResponse both = client.read(
                KVGrpc.getTxnMethod(),
                TxnRequest.newBuilder()
                        .addSuccess(RequestOp.newBuilder().setRequestRange(get(map)))
                        .addSuccess(RequestOp.newBuilder()
                                .setRequestRange(get(processes).setRangeEnd(pastProcesses)))
                        .build());
        Map<String, byte[]> registrations =
                byKey(both.getResponses(1).getResponseRange().getKvsList());
        long revision = both.getHeader().getRevision();
        return both.getResponses(0).getResponseRange().getKvsList().stream()
                .findFirst()
                .map(stored -> new Snapshot(
                        stored.getValue().toByteArray(), registrations, next -> replace(stored, revision, next)));
    }

    @Override
    public Map<String, byte[]> registrations() {
        return byKey(client.read(
                        KVGrpc.getRangeMethod(),
                        get(processes).setRangeEnd(pastProcesses).build())
                .getKvsList());
    }

    private Map<String, byte[]> byKey(List<KeyValue> stored) {
        Map<String, byte[]> registrations = new HashMap<>();
        for (KeyValue process : stored) {
            registrations.put(
                    process.getKey().substring(processes.size()).toStringUtf8(),
                    process.getValue().toByteArray());
        }
        return registrations;
    }

    private boolean replace(KeyValue stored, long revision, byte[] next) {
        Compare.Builder unchanged = Compare.newBuilder()
                .setKey(map)
                .setTarget(Compare.CompareTarget.MOD)
                .setModRevision(stored.getModRevision());
        Compare.Builder nobodyJoined =
                createdIn(processes, revision + 1).setRangeEnd(pastProcesses).setResult(Compare.CompareResult.LESS);
        return client.write(KVGrpc.getTxnMethod(), putIf(map, next, NO_LEASE, unchanged, nobodyJoined))
                .getSucceeded();
    }

    @Override
    public boolean create(byte[] first) {
        return client.write(KVGrpc.getTxnMethod(), putIf(map, first, NO_LEASE, createdIn(map, 0)))
                .getSucceeded();
    }

    @Override
    public Watch watch(Runnable hint) {
        return new KeyWatch(client, map, hint);
    }

    @Override
    public Optional<Seat> register(String key, byte[] registration) {
        return LeasedSeat.take(client, processes.concat(ByteString.copyFromUtf8(key)), registration, lease);
    }

    @Override
    public Optional<Duration> lease() {
        return Optional.of(lease);
    }

    @Override
    public void close() {
        client.close();
    }
}
