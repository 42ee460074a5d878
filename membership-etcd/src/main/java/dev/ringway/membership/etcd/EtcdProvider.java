package dev.ringway.membership.etcd;

import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeAddress;

/** Lets {@link Home#open} take {@code etcd://}. */
public final class EtcdProvider implements Home.Provider {
    public EtcdProvider() {}

    @Override
    public String scheme() {
        return "etcd";
    }

    @Override
    public Home open(HomeAddress address, Access access) {
        return new EtcdHome(address, access);
    }
}
