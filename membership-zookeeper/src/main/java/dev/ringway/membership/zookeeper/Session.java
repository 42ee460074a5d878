package dev.ringway.membership.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.HomeAddress;
import dev.ringway.membership.home.HomeException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.StaticHostProvider;
import org.apache.zookeeper.client.ZKClientConfig;

/** A connection to ZooKeeper that starts a new session when one expires. It never sends a write twice. Thread-safe. */
final class Session implements AutoCloseable {
    private final HomeAddress address;
    private final Access access;
    private final Consumer<ZooKeeper> onConnected;
    private volatile Duration timeout;
    private ZooKeeper client;
    private boolean closed;

    interface Call<T> {
        T on(ZooKeeper client) throws KeeperException, InterruptedException;
    }

    Session(HomeAddress address, Access access, Consumer<ZooKeeper> onConnected) {
        this.address = address;
        this.access = access;
        this.onConnected = onConnected;
        timeout = access.lease();
        synchronized (this) {
            client = connect();
        }
    }

    private ZooKeeper connect() {
        ZKClientConfig config = access.tls().<ZKClientConfig>map(TlsConfig::new).orElseGet(ZKClientConfig::new);
        config.setProperty(
                ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT,
                Long.toString(access.timeout().toMillis()));
        try {
            ZooKeeper fresh = new ZooKeeper(
                    address.serverList(),
                    (int) access.lease().toMillis(),
                    this::onEvent,
                    false,
                    new StaticHostProvider(address.servers(), Session::resolve),
                    config);
            access.login()
                    .ifPresent(login ->
                            fresh.addAuthInfo("digest", (login.user() + ":" + login.password()).getBytes(UTF_8)));
            return fresh;
        } catch (IOException e) {
            throw HomeException.refused(address.toString(), "cannot start a client: " + e.getMessage(), e);
        }
    }

    // Keeps the name as it was given. ZooKeeper would check a certificate against a reverse lookup of a bare address.
    private static InetAddress[] resolve(String host) throws UnknownHostException {
        InetAddress[] found = InetAddress.getAllByName(host);
        for (int i = 0; i < found.length; i++) {
            found[i] = InetAddress.getByAddress(host, found[i].getAddress());
        }
        return found;
    }

    private void onEvent(WatchedEvent event) {
        ZooKeeper current;
        synchronized (this) {
            if (event.getState() == KeeperState.Expired && !closed) {
                client = connect();
            }
            current = client;
            notifyAll();
        }
        if (event.getState() == KeeperState.SyncConnected) {
            onConnected.accept(current);
        }
    }

    /** Returns the session's timeout, which the server may have set otherwise than asked. */
    Duration timeout() {
        return timeout;
    }

    /** Makes a call that is safe to repeat, and repeats it once if the connection breaks. */
    <T> T read(Call<T> call) {
        try {
            return write(call);
        } catch (HomeException e) {
            if (!e.isDoubtful()) {
                throw e;
            }
            return write(call);
        }
    }

    <T> T write(Call<T> call) {
        try {
            return call.on(awaitConnection());
        } catch (InterruptedException e) {
            throw HomeException.interrupted(address.toString(), e);
        } catch (KeeperException e) {
            throw switch (e.code()) {
                case NOAUTH, AUTHFAILED, SESSIONCLOSEDREQUIRESASLAUTH ->
                    HomeException.refused(
                            address.toString(),
                            "permission denied; check the user and password, or the certificate",
                            e);
                case INVALIDACL ->
                    HomeException.refused(
                            address.toString(), "ZooKeeper does not take that login or certificate as an identity", e);
                case NONODE, BADARGUMENTS, UNIMPLEMENTED, QUOTAEXCEEDED, NOCHILDRENFOREPHEMERALS ->
                    HomeException.refused(address.toString(), "ZooKeeper refused: " + e.code(), e);
                default -> HomeException.unanswered(address.toString(), "ZooKeeper did not answer: " + e.code(), e);
            };
        }
    }

    // Waiting here tells a call that was never sent from one whose answer was lost.
    private synchronized ZooKeeper awaitConnection() throws InterruptedException {
        long started = System.nanoTime();
        while (!client.getState().isConnected()) {
            long left = access.timeout().toNanos() - (System.nanoTime() - started);
            if (left <= 0 || closed) {
                String tls = access.tls().isPresent()
                        ? "that both sides accept the other's certificate"
                        : "whether it needs TLS";
                throw HomeException.refused(
                        address.toString(),
                        "cannot reach ZooKeeper; check that most of its servers run, and " + tls,
                        null);
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        timeout = Duration.ofMillis(client.getSessionTimeout());
        return client;
    }

    synchronized ZooKeeper client() {
        return client;
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        try {
            client().close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
