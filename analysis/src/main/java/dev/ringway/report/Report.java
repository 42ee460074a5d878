package dev.ringway.report;

import dev.ringway.report.page.Page;
import tools.jackson.core.JsonGenerator;

/** A result, for people and for programs. */
public interface Report {
    Page page();

    /** Writes the properties of the report's JSON object. Shares are fractions of 1. */
    void writeProperties(JsonGenerator json);
}
