package dev.ringway.membership.home;

import java.util.List;
import javax.security.auth.x500.X500Principal;

/**
 * A change of who may read and write a map in ZooKeeper. Whoever makes it keeps access. Immutable.
 *
 * @param logins to let in; one user may be let in with several passwords
 * @param subjects of the client certificates to let in
 * @param revokesOthers whether all who are neither named here nor the caller lose their access
 */
public record Grant(List<Access.Login> logins, List<X500Principal> subjects, boolean revokesOthers) {
    /** Changes nothing. */
    public static final Grant NONE = new Grant(List.of(), List.of(), false);

    public Grant {
        logins = List.copyOf(logins);
        subjects = List.copyOf(subjects);
    }
}
