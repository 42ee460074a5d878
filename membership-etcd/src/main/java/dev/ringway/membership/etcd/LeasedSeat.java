package dev.ringway.membership.etcd;

import static dev.ringway.membership.etcd.Requests.createdIn;
import static dev.ringway.membership.etcd.Requests.get;
import static dev.ringway.membership.etcd.Requests.putIf;

import com.google.protobuf.ByteString;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeException;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.LeaseGrantRequest;
import io.etcd.jetcd.api.LeaseGrpc;
import io.etcd.jetcd.api.LeaseKeepAliveRequest;
import io.etcd.jetcd.api.LeaseRevokeRequest;
import io.etcd.jetcd.api.TxnResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;

/** A registration with a lease of its own, so that one whose reply was lost expires by itself. */
final class LeasedSeat implements Home.Seat {
    private final Client client;
    private final ByteString key;
    private final long lease;
    private final long revision;
    private byte[] content;

    private LeasedSeat(Client client, ByteString key, long lease, long revision, byte[] content) {
        this.client = client;
        this.key = key;
        this.lease = lease;
        this.revision = revision;
        this.content = content;
    }

    static Optional<Home.Seat> take(Client client, ByteString key, byte[] content, Duration length) {
        if (client.read(KVGrpc.getRangeMethod(), get(key).build()).getKvsCount() > 0) {
            return Optional.empty();
        }
        LeaseGrantRequest grant =
                LeaseGrantRequest.newBuilder().setTTL(length.toSeconds()).build();
        long lease = client.read(LeaseGrpc.getLeaseGrantMethod(), grant).getID();
        TxnResponse made = client.write(KVGrpc.getTxnMethod(), putIf(key, content, lease, createdIn(key, 0)));
        return made.getSucceeded()
                ? Optional.of(
                        new LeasedSeat(client, key, lease, made.getHeader().getRevision(), content))
                : Optional.empty();
    }

    @Override
    public synchronized boolean publish(byte[] registration) {
        content = registration;
        return client.read(KVGrpc.getTxnMethod(), putIf(key, content, lease, createdIn(key, revision)))
                .getSucceeded();
    }

    @Override
    public synchronized boolean renew() {
        LeaseKeepAliveRequest renewal =
                LeaseKeepAliveRequest.newBuilder().setID(lease).build();
        if (client.read(LeaseGrpc.getLeaseKeepAliveMethod(), renewal).getTTL() <= 0) {
            return false;
        }
        // A deposed leader still renews leases, but cannot answer a read.
        Optional<KeyValue> stored = client.read(KVGrpc.getRangeMethod(), get(key).build()).getKvsList().stream()
                .filter(found -> found.getCreateRevision() == revision)
                .findFirst();
        // A write that timed out may have landed on top of a later one.
        return stored.isPresent()
                && (Arrays.equals(stored.get().getValue().toByteArray(), content) || publish(content));
    }

    @Override
    public void close() {
        try {
            client.write(
                    LeaseGrpc.getLeaseRevokeMethod(),
                    LeaseRevokeRequest.newBuilder().setID(lease).build());
        } catch (HomeException e) {
            // It has expired, or will.
        }
    }
}
