package dev.ringway.membership.zookeeper;

import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeAddress;

/** Lets {@link Home#open} take {@code zk://}. */
public final class ZooKeeperProvider implements Home.Provider {
    public ZooKeeperProvider() {}

    @Override
    public String scheme() {
        return "zk";
    }

    @Override
    public Home open(HomeAddress address, Access access) {
        return new ZooKeeperHome(address, access);
    }
}
