package dev.ringway.membership.zookeeper;

import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Grant;
import dev.ringway.membership.home.Tls;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;

/** The access control lists that one client gives to a map's nodes. */
final class Acls {
    private final Optional<Id> login;
    // The login alone if there is one, since others may share the certificate. Otherwise "auth", which the server
    // replaces with the x509 identity that it has seen, so that no spelling of a subject can lock the client out.
    private final Optional<Id> own;

    Acls(Access access) {
        login = access.login().map(Acls::digest);
        own = login.or(() -> access.tls().flatMap(Tls::identity).map(certificate -> Ids.AUTH_IDS));
    }

    private static Id digest(Access.Login login) {
        try {
            return new Id("digest", DigestAuthenticationProvider.generateDigest(login.user() + ":" + login.password()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java lacks the hash of ZooKeeper's logins", e);
        }
    }

    // Not Stream.toList: ZooKeeper asks a list whether it holds null, which an immutable one may refuse to answer.
    private static List<ACL> with(List<ACL> entries, Stream<Id> more) {
        return Stream.concat(entries.stream(), more.map(id -> new ACL(Perms.ALL, id)))
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Makes a node for this client alone, or for all if the server does not know who this client is. */
    void create(ZooKeeper client, String path, byte[] data) throws KeeperException, InterruptedException {
        try {
            client.create(
                    path, data, with(List.of(), Stream.of(own.orElse(Ids.ANYONE_ID_UNSAFE))), CreateMode.PERSISTENT);
        } catch (KeeperException.InvalidACLException e) {
            if (login.isPresent()) {
                throw e;
            }
            // The server did not ask for the certificate.
            client.create(path, data, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        }
    }

    /** Returns the list for a registration, which all must be able to read who may use its parent. */
    List<ACL> under(ZooKeeper client, String parent) throws KeeperException, InterruptedException {
        // The server hides the digests from a client that may not change the list, even that client's own.
        return with(client.getACL(parent, new Stat()), login.stream());
    }

    boolean hasIdentity() {
        return own.isPresent();
    }

    void apply(ZooKeeper client, String path, Grant grant) throws KeeperException, InterruptedException {
        Stream<Id> named = Stream.concat(
                grant.logins().stream().map(Acls::digest),
                grant.subjects().stream().map(subject -> new Id("x509", subject.getName())));
        List<ACL> kept = grant.revokesOthers() ? with(List.of(), own.stream()) : client.getACL(path, new Stat());
        client.setACL(path, with(kept, named), -1);
    }

    static boolean letsAnyone(ZooKeeper client, String path, int permissions)
            throws KeeperException, InterruptedException {
        return client.getACL(path, new Stat()).stream()
                .anyMatch(entry -> entry.getId().equals(Ids.ANYONE_ID_UNSAFE) && (entry.getPerms() & permissions) != 0);
    }

    /** Names who has an entry, and leaves out the hashes of passwords. */
    static List<String> describe(ZooKeeper client, String path) throws KeeperException, InterruptedException {
        return client.getACL(path, new Stat()).stream()
                .map(ACL::getId)
                .map(id -> switch (id.getScheme()) {
                    case "world" -> "anyone";
                    case "digest" -> "login " + id.getId().replaceFirst(":[^:]*$", "");
                    case "x509" -> "certificate " + id.getId();
                    default -> id.getScheme() + " " + id.getId();
                })
                .toList();
    }
}
