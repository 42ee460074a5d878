package dev.ringway.bench.store;

import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.protobuf.ByteString;
import dev.ringway.testing.Await;
import dev.ringway.testing.Ports;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.etcd.jetcd.api.TxnRequest;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Three members at their defaults. The client is bare gRPC to the leader, which saves etcd a hop. */
final class Etcd implements Contender {
    private final Servers servers = new Servers();
    private final int port = Ports.freeRun(6);
    private final List<ManagedChannel> channels;
    private final KVGrpc.KVFutureStub keys;

    Etcd() {
        String members = IntStream.range(0, 3)
                .mapToObj(node -> "e" + node + "=" + url(3 + node))
                .collect(Collectors.joining(","));
        for (int node = 0; node < 3; node++) {
            servers.start(
                    "etcd --config-file etcd.yml", "etcd.yml", """
                    name: e%d
                    data-dir: data
                    listen-client-urls: %2$s
                    advertise-client-urls: %2$s
                    listen-peer-urls: %3$s
                    initial-advertise-peer-urls: %3$s
                    initial-cluster: %4$s
                    """.formatted(node, url(node), url(3 + node), members));
        }
        channels = IntStream.range(0, 3).mapToObj(this::connect).toList();
        Await.until("etcd has a leader", () -> channels.stream().anyMatch(Etcd::leads));
        keys = KVGrpc.newFutureStub(
                channels.stream().filter(Etcd::leads).findAny().orElseThrow());
    }

    private String url(int offset) {
        return "http://127.0.0.1:" + (port + offset);
    }

    private ManagedChannel connect(int node) {
        servers.all().get(node).awaitPort(port + node);
        return Grpc.newChannelBuilderForAddress("127.0.0.1", port + node, InsecureChannelCredentials.create())
                .directExecutor()
                .build();
    }

    private static boolean leads(ManagedChannel member) {
        StatusResponse status = MaintenanceGrpc.newBlockingStub(member).status(StatusRequest.getDefaultInstance());
        return status.getLeader() == status.getHeader().getMemberId();
    }

    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public void run(Tally tally) {
        Contender.keepInFlight(tally, key -> request(tally.load, ByteString.copyFrom(key)));
    }

    private CompletionStage<?> request(Load load, ByteString key) {
        return switch (load.kind()) {
            case WRITE -> stage(keys.put(put(key, load)));
            case READ -> get(key);
            case CREATE -> putIf(key, 0, load);
            // A conflict is counted as done, which favours etcd.
            case INCREMENT ->
                get(key).thenCompose(found ->
                        putIf(key, found.getCount() == 0 ? 0 : found.getKvs(0).getVersion(), load.on(1, Long.BYTES)));
        };
    }

    private static PutRequest put(ByteString key, Load load) {
        return PutRequest.newBuilder()
                .setKey(key)
                .setValue(ByteString.copyFrom(load.randomValue()))
                .build();
    }

    private CompletionStage<RangeResponse> get(ByteString key) {
        return stage(keys.range(RangeRequest.newBuilder().setKey(key).build()));
    }

    private CompletionStage<?> putIf(ByteString key, long version, Load load) {
        return stage(keys.txn(TxnRequest.newBuilder()
                .addCompare(Compare.newBuilder()
                        .setKey(key)
                        .setTarget(Compare.CompareTarget.VERSION)
                        .setVersion(version))
                .addSuccess(RequestOp.newBuilder().setRequestPut(put(key, load)))
                .build()));
    }

    private static <T> CompletionStage<T> stage(ListenableFuture<T> call) {
        CompletableFuture<T> stage = new CompletableFuture<>();
        FutureCallback<T> callback = new FutureCallback<>() {
            @Override
            public void onSuccess(@Nullable T reply) {
                stage.complete(reply);
            }

            @Override
            public void onFailure(Throwable failure) {
                stage.completeExceptionally(failure);
            }
        };
        Futures.addCallback(call, callback, Runnable::run);
        return stage;
    }

    @Override
    public List<Long> pids() {
        return servers.pids();
    }

    @Override
    public void close() {
        channels.forEach(ManagedChannel::shutdownNow);
        servers.close();
    }
}
