package dev.ringway.membership;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Registration;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.map.MapReader;
import dev.ringway.formats.map.RegistrationJson;
import dev.ringway.membership.home.Home;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A home's snapshot, parsed. */
record Stored(ClusterState state, Home.Commit commit) {
    static Stored read(Home home, MapReader reader) {
        Home.Snapshot snapshot = home.snapshot().orElseThrow(() -> noMap(home));
        ClusterMap map = reader.parse(TextFile.decode(home.where(), snapshot.map()));
        return new Stored(new ClusterState(map, parse(snapshot.registrations())), snapshot.commit());
    }

    static List<Registration> parse(Map<String, byte[]> registrations) {
        List<Registration> processes = new ArrayList<>();
        registrations.forEach((key, bytes) -> processes.add(registration(key, bytes)));
        return processes;
    }

    static InputException noMap(Home home) {
        return new InputException(
                home.where(),
                "there is no map here; make one with 'ringway cluster init', or if a store has lost it, put back the newest last-map.json of its nodes");
    }

    // A live process that cannot be understood may be serving keys, so it is waited for.
    private static Registration registration(String key, byte[] bytes) {
        try {
            return RegistrationJson.parse(TextFile.decode("its registration", bytes));
        } catch (InputException e) {
            return Registration.participant(key).withRefusal(String.valueOf(e.getMessage()));
        }
    }

    ClusterMap map() {
        return state.map();
    }
}
