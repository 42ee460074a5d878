package dev.ringway.membership.zookeeper;

import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Grant;
import dev.ringway.membership.home.Hint;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeAddress;
import dev.ringway.membership.home.HomeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** The map in {@code PATH/map}, and each registration in an ephemeral node under {@code PATH/processes}. */
final class ZooKeeperHome implements Home {
    // A request may have 1,048,575 bytes, unless jute.maxbuffer says otherwise.
    private static final int CAPACITY = 1_000_000;
    private static final int READS_PER_REQUEST = 100;

    private final HomeAddress address;
    private final String map;
    private final String processes;
    private final Acls acls;
    private final List<Runnable> hints = new CopyOnWriteArrayList<>();
    private final Watcher watcher = event -> hints.forEach(Runnable::run);
    private final Seats seats;
    private final Session session;

    ZooKeeperHome(HomeAddress address, Access access) {
        this.address = address;
        map = address.path() + "/map";
        processes = address.path() + "/processes";
        acls = new Acls(access);
        seats = new Seats(processes, acls);
        session = new Session(address, access, client -> {
            arm(client);
            seats.sweepIfPossible(client);
        });
    }

    // On every connection, as a new session has no watches and a change while away fires none.
    private void arm(ZooKeeper client) {
        if (!hints.isEmpty()) {
            client.addWatch(
                    map, watcher, AddWatchMode.PERSISTENT, (code, path, context) -> hints.forEach(Runnable::run), null);
        }
    }

    @Override
    public Watch watch(Runnable callback) {
        Hint hint = new Hint(callback);
        hints.add(hint);
        arm(session.client());
        return () -> hints.remove(hint);
    }

    @Override
    public String where() {
        return address.toString();
    }

    @Override
    public int capacity() {
        return CAPACITY;
    }

    @Override
    public Optional<byte[]> read() {
        return session.read(client -> readMap(client, new Stat()));
    }

    private Optional<byte[]> readMap(ZooKeeper client, Stat stat) throws KeeperException, InterruptedException {
        client.sync(map); // A follower may lag behind the leader.
        try {
            byte[] data = client.getData(map, false, stat);
            return Optional.of(data == null ? new byte[0] : data);
        } catch (KeeperException.NoNodeException e) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<Snapshot> snapshot() {
        return session.read(client -> {
            Stat ofMap = new Stat();
            Optional<byte[]> bytes = readMap(client, ofMap);
            if (bytes.isEmpty()) {
                return Optional.empty();
            }
            Stat ofProcesses = new Stat();
            Map<String, byte[]> registrations = readAll(client, client.getChildren(processes, false, ofProcesses));
            return Optional.of(new Snapshot(
                    bytes.get(),
                    registrations,
                    next -> commit(List.of(
                            Op.check(processes, ofProcesses.getVersion()),
                            Op.setData(map, next, ofMap.getVersion())))));
        });
    }

    @Override
    public Map<String, byte[]> registrations() {
        return session.read(client -> client.exists(processes, false) == null
                ? Map.of()
                : readAll(client, client.getChildren(processes, false)));
    }

    private Map<String, byte[]> readAll(ZooKeeper client, List<String> keys)
            throws KeeperException, InterruptedException {
        Map<String, byte[]> found = new HashMap<>();
        for (int first = 0; first < keys.size(); first += READS_PER_REQUEST) {
            List<String> some = keys.subList(first, Math.min(keys.size(), first + READS_PER_REQUEST));
            List<OpResult> results = client.multi(
                    some.stream().map(key -> Op.getData(processes + "/" + key)).toList());
            for (int i = 0; i < some.size(); i++) {
                if (results.get(i) instanceof OpResult.GetDataResult read && read.getData() != null) {
                    found.put(some.get(i), read.getData());
                } else if (results.get(i) instanceof OpResult.ErrorResult error
                        && error.getErr() != KeeperException.Code.NONODE.intValue()) {
                    throw KeeperException.create(KeeperException.Code.get(error.getErr()));
                }
            }
        }
        return found;
    }

    private boolean commit(List<Op> operations) {
        return session.write(client -> {
            try {
                client.multi(operations);
                return true;
            } catch (KeeperException.BadVersionException e) {
                return false;
            }
        });
    }

    @Override
    public boolean create(byte[] first) {
        session.read(client -> {
            String path = "";
            for (String part : processes.substring(1).split("/", -1)) {
                path += "/" + part;
                // Other clusters, with other users, may lie under the same parents.
                boolean ours = path.length() >= address.path().length();
                try {
                    boolean missing = client.exists(path, false) == null;
                    if (missing && ours) {
                        acls.create(client, path, new byte[0]);
                    } else if (missing) {
                        client.create(path, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
                    }
                } catch (KeeperException.NodeExistsException e) {
                    // Another process was quicker.
                }
            }
            return path;
        });
        return session.write(client -> {
            try {
                acls.create(client, map, first);
                return true;
            } catch (KeeperException.NodeExistsException e) {
                return false;
            }
        });
    }

    // Whoever may delete the map from its parent can put another in its place.
    @Override
    public boolean isOpenToAll() {
        return session.read(client -> Acls.letsAnyone(client, map, ZooDefs.Perms.WRITE | ZooDefs.Perms.ADMIN)
                || Acls.letsAnyone(client, address.path(), ZooDefs.Perms.DELETE | ZooDefs.Perms.ADMIN));
    }

    @Override
    public List<String> grant(Grant grant) {
        if (grant.revokesOthers() && !acls.hasIdentity()) {
            throw HomeException.refused(
                    where(), "this would lock you out too; give the login or the certificate that you will use", null);
        }
        return session.read(client -> {
            if (!grant.equals(Grant.NONE)) {
                for (String path : List.of(map, address.path(), processes)) {
                    acls.apply(client, path, grant);
                }
                for (String key : client.getChildren(processes, false)) {
                    try {
                        acls.apply(client, processes + "/" + key, grant);
                    } catch (KeeperException.NoNodeException e) {
                        // That process has ended.
                    }
                }
            }
            return Acls.describe(client, map);
        });
    }

    @Override
    public Optional<Seat> register(String key, byte[] registration) {
        return seats.take(session, key, registration);
    }

    @Override
    public Optional<Duration> lease() {
        return Optional.of(session.timeout());
    }

    @Override
    public void close() {
        session.close();
    }
}
