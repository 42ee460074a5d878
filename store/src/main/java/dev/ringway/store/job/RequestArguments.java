package dev.ringway.store.job;

import dev.ringway.datatypes.Arguments;
import dev.ringway.datatypes.value.Type;
import dev.ringway.net.resp.Request;

/** A request, as the data types see it. */
public record RequestArguments(Request request) implements Arguments {
    @Override
    public int count() {
        return request.count();
    }

    @Override
    public byte[] bytes(int argument) {
        return request.argument(argument);
    }

    @Override
    public byte[] stored(int argument) {
        return Type.STRING.store(request.bytes(), request.start(argument), request.end(argument));
    }

    @Override
    public String text(int argument) {
        return request.text(argument);
    }

    @Override
    public boolean is(int argument, String word) {
        return request.is(argument, word);
    }
}
