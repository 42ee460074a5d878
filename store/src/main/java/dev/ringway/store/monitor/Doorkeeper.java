package dev.ringway.store.monitor;

import dev.ringway.net.http.HttpEndpoint.Page;
import dev.ringway.net.http.Site;
import dev.ringway.net.http.Visit;
import java.util.List;
import java.util.Optional;

/** Lets those see a node's pages who could read its keys. */
final class Doorkeeper implements Site.Guard {
    private final List<String> passwords;
    private final String ownHost;

    Doorkeeper(List<String> passwords, String ownHost) {
        this.passwords = passwords;
        this.ownHost = ownHost;
    }

    @Override
    public Optional<Page> refusal(Visit visit) {
        if (passwords.isEmpty()) {
            return visit.namesThisHost(ownHost)
                    ? Optional.empty()
                    : Optional.of(Page.text(403, "a store without a password answers only as localhost or by address"));
        }
        return visit.knows(passwords)
                ? Optional.empty()
                : Optional.of(Page.text(401, "give the store's password, with any user name"));
    }
}
