package dev.ringway.bench.lookups;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The ring that most Java services have: a TreeMap of points from FNV-1a. */
public final class TreeMapRing {
    private final TreeMap<Integer, String> points = new TreeMap<>();

    public TreeMapRing(List<String> names, int pointsEach) {
        for (String name : names) {
            for (int i = 0; i < pointsEach; i++) {
                points.put(hash(name + "#" + i), name);
            }
        }
    }

    public String owner(String key) {
        Map.Entry<Integer, String> point = points.ceilingEntry(hash(key));
        return (point == null ? points.firstEntry() : point).getValue();
    }

    /** Walks on from the key's point until it has a node from each of {@code count} racks. */
    List<String> replicas(String key, int count, Map<String, String> rackOf) {
        List<String> replicas = new ArrayList<>(count);
        List<String> racks = new ArrayList<>(count);
        Iterator<String> walk = points.tailMap(hash(key)).values().iterator();
        while (replicas.size() < count) {
            walk = walk.hasNext() ? walk : points.values().iterator();
            String node = walk.next();
            String rack = rackOf.get(node);
            if (!racks.contains(rack)) {
                racks.add(rack);
                replicas.add(node);
            }
        }
        return replicas;
    }

    private static int hash(String text) {
        int hash = 0x811c9dc5;
        for (byte next : text.getBytes(UTF_8)) {
            hash = (hash ^ (next & 0xff)) * 0x01000193;
        }
        return hash;
    }
}
