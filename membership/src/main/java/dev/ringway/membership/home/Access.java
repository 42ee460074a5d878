package dev.ringway.membership.home;

import java.time.Duration;
import java.util.Optional;

/**
 * How to reach ZooKeeper or etcd. Immutable. A file ignores it.
 *
 * @param timeout how long one call may take
 * @param lease how long a process stays registered after it was last heard from
 */
public record Access(Optional<Tls> tls, Optional<Login> login, Duration timeout, Duration lease) {
    /** No TLS and no password, 5 seconds for a call, and a lease of 15. */
    public static final Access DEFAULT =
            new Access(Optional.empty(), Optional.empty(), Duration.ofSeconds(5), Duration.ofSeconds(15));

    /** A user of etcd, or of ZooKeeper's digest scheme. */
    public record Login(String user, String password) {
        /** Leaves out the password. */
        @Override
        public String toString() {
            return user;
        }
    }

    public Access withTls(Tls tls) {
        return new Access(Optional.of(tls), login, timeout, lease);
    }

    public Access withLogin(String user, String password) {
        return new Access(tls, Optional.of(new Login(user, password)), timeout, lease);
    }

    public Access withTimeout(Duration timeout) {
        return new Access(tls, login, timeout, lease);
    }

    public Access withLease(Duration lease) {
        return new Access(tls, login, timeout, lease);
    }
}
