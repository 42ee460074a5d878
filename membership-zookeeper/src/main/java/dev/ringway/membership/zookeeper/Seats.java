package dev.ringway.membership.zookeeper;

import dev.ringway.membership.home.Home;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;

/** One client's registrations. Each one that is made also raises its parent's version, which a commit checks. */
final class Seats {
    private final String parent;
    private final Acls acls;
    // Nodes that nobody wants, and that may exist because a reply was lost. They would last as long as the session.
    private final Set<String> strays = new HashSet<>();
    private final Set<String> taken = new HashSet<>();

    Seats(String parent, Acls acls) {
        this.parent = parent;
        this.acls = acls;
    }

    Optional<Home.Seat> take(Session session, String key, byte[] registration) {
        String path = parent + "/" + key;
        return session.write(client -> create(client, path, registration)
                ? Optional.of(new Seat(session, path, client.getSessionId()))
                : Optional.empty());
    }

    private synchronized boolean create(ZooKeeper client, String path, byte[] registration)
            throws KeeperException, InterruptedException {
        sweep(client);
        if (taken.contains(path)) {
            return false;
        }
        List<ACL> acl = acls.under(client, parent);
        strays.add(path);
        try {
            client.multi(List.of(
                    Op.create(path, registration, acl, CreateMode.EPHEMERAL), Op.setData(parent, new byte[0], -1)));
            // A grant that was made meanwhile may have missed this node.
            List<ACL> latest = acls.under(client, parent);
            if (!latest.equals(acl)) {
                client.setACL(path, latest, -1);
            }
            taken.add(path);
        } catch (KeeperException.NodeExistsException e) {
            // Another session has it.
        }
        strays.remove(path);
        return taken.contains(path);
    }

    synchronized void sweepIfPossible(ZooKeeper client) {
        try {
            if (client.getState().isConnected()) {
                sweep(client);
            }
        } catch (KeeperException e) {
            // The next connection tries again.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void sweep(ZooKeeper client) throws KeeperException, InterruptedException {
        for (String path : List.copyOf(strays)) {
            if (isOwned(client, path, client.getSessionId())) {
                client.delete(path, -1);
            }
            strays.remove(path);
        }
    }

    // Only the leader knows whether a session lives, and sync goes through it.
    private static boolean isOwned(ZooKeeper client, String path, long sessionId)
            throws KeeperException, InterruptedException {
        client.sync(path);
        Stat stat = client.exists(path, false);
        return stat != null && stat.getEphemeralOwner() == sessionId && client.getSessionId() == sessionId;
    }

    private final class Seat implements Home.Seat {
        private final Session session;
        private final String path;
        private final long sessionId;

        Seat(Session session, String path, long sessionId) {
            this.session = session;
            this.path = path;
            this.sessionId = sessionId;
        }

        @Override
        public boolean publish(byte[] registration) {
            return session.read(client -> {
                try {
                    return client.getSessionId() == sessionId && client.setData(path, registration, -1) != null;
                } catch (KeeperException.NoNodeException e) {
                    return false;
                }
            });
        }

        @Override
        public boolean renew() {
            return session.read(client -> isOwned(client, path, sessionId));
        }

        @Override
        public void close() {
            synchronized (Seats.this) {
                taken.remove(path);
                strays.add(path);
            }
            sweepIfPossible(session.client());
        }
    }
}
