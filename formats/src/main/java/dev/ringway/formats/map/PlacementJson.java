package dev.ringway.formats.map;

import dev.ringway.formats.internal.Tree;
import dev.ringway.placement.JumpPlacement;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.SchemeOptions;
import dev.ringway.plan.Planner;
import dev.ringway.plan.SlotTable;
import dev.ringway.scheme.Schemes;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.core.JsonGenerator;

/** A placement's scheme, and whatever it remembers of its past, as a JSON object. */
final class PlacementJson {
    private PlacementJson() {}

    static Placement read(Tree placement, Topology nodes) {
        Map<String, String> options = new HashMap<>();
        placement.field("options").fields().forEach((name, value) -> options.put(name, value.text()));
        Scheme scheme = new Scheme(placement.field("scheme").text(), options);
        try {
            if (Planner.NAMES.contains(scheme.name())) {
                placement.allowOnly("scheme", "options", "table");
                return SlotTableJson.read(placement.field("table"), nodes, Planner.replicas(scheme));
            }
            Placement fresh = Schemes.place(scheme, nodes);
            if (fresh instanceof JumpPlacement) {
                placement.allowOnly("scheme", "options", "buckets");
                return new JumpPlacement(
                        nodes,
                        fresh.keyHash(),
                        placement.field("buckets").items().stream()
                                .map(Tree::text)
                                .toList());
            }
            placement.allowOnly("scheme", "options");
            return fresh;
        } catch (PlacementException e) {
            throw placement.error(String.valueOf(e.getMessage()));
        }
    }

    /** Refuses a placement whose scheme, once read back, would not give its hash. */
    static void requireRestorable(Placement placement) {
        Scheme scheme = placement.scheme();
        if (Placements.NAMES.contains(scheme.name()) && !SchemeOptions.namesHash(scheme, placement.keyHash())) {
            throw new PlacementException("a map cannot store the hash " + placement.keyHash()
                    + "; take xxh3, murmur3 or fnv1a, with hash tags in ASCII");
        }
    }

    static void write(JsonGenerator json, Placement placement) {
        json.writeStartObject();
        json.writeStringProperty("scheme", placement.scheme().name());
        json.writeObjectPropertyStart("options");
        placement.scheme().options().forEach(json::writeStringProperty);
        json.writeEndObject();
        if (placement instanceof JumpPlacement jump) {
            json.writeArrayPropertyStart("buckets");
            jump.buckets().forEach(json::writeString);
            json.writeEndArray();
        } else if (placement instanceof SlotTable table) {
            SlotTableJson.write(json, table);
        }
        json.writeEndObject();
    }
}
