package dev.ringway.membership.etcd;

import com.google.protobuf.ByteString;
import dev.ringway.membership.home.Hint;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeException;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.WatchCreateRequest;
import io.etcd.jetcd.api.WatchGrpc;
import io.etcd.jetcd.api.WatchRequest;
import io.etcd.jetcd.api.WatchResponse;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/**
 * Watches one key, and starts again whenever the stream ends. Each stream starts at the present and hints once it
 * stands, so nothing is missed, and no revision is needed that compaction could have taken.
 */
final class KeyWatch implements Home.Watch {
    private static final Duration BETWEEN_STREAMS = Duration.ofMillis(200);

    private final Client client;
    private final ByteString key;
    private final Runnable hint;
    private final Thread thread = new Thread(this::repeat, "ringway-etcd-watch");

    KeyWatch(Client client, ByteString key, Runnable hint) {
        this.client = client;
        this.key = key;
        this.hint = new Hint(hint);
        thread.setDaemon(true);
        thread.start();
    }

    private void repeat() {
        try {
            while (true) {
                try {
                    // Finds a server that answers, and refreshes the login.
                    client.read(
                            KVGrpc.getRangeMethod(),
                            Requests.get(key).setCountOnly(true).build());
                    stream();
                } catch (HomeException e) {
                    hint.run(); // The watcher's own read then reports the failure.
                }
                Thread.sleep(BETWEEN_STREAMS.toMillis());
            }
        } catch (InterruptedException e) {
            // Closed.
        }
    }

    private void stream() throws InterruptedException {
        CountDownLatch ended = new CountDownLatch(1);
        StreamObserver<WatchRequest> requests = WatchGrpc.newStub(client.channel())
                .watch(new StreamObserver<>() {
                    @Override
                    public void onNext(WatchResponse response) {
                        if (response.getCanceled()) {
                            ended.countDown();
                        }
                        hint.run();
                    }

                    @Override
                    public void onError(Throwable failure) {
                        ended.countDown();
                    }

                    @Override
                    public void onCompleted() {
                        ended.countDown();
                    }
                });
        try {
            requests.onNext(WatchRequest.newBuilder()
                    .setCreateRequest(WatchCreateRequest.newBuilder().setKey(key))
                    .build());
            ended.await();
        } finally {
            requests.onError(Status.CANCELLED.asException());
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
