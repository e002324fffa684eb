/**
 * Vitro for Java programs, and for its own command line and viewer. Start from {@link dev.vitro.runtime.api.CaosProgram}
 * or {@link dev.vitro.runtime.api.GammaProgram}. A wrong program, setting or value, and a fault in a model, throw
 * {@link dev.vitro.frontend.source.VitroException}.
 */
package dev.vitro.runtime.api;
