// ReproSparse::Tpetra: results that depend neither on the number of ranks nor on the maps. Solvers
// by name have headers of their own: tpetra/belos_factory.hpp and tpetra/stratimikos.hpp.
#pragma once

#include "reprosparse/tpetra/assembly.hpp"
#include "reprosparse/tpetra/belos.hpp"
#include "reprosparse/tpetra/operator.hpp"
#include "reprosparse/tpetra/preconditioner.hpp"
#include "reprosparse/tpetra/products.hpp"
#include "reprosparse/tpetra/reductions.hpp"
#include "reprosparse/tpetra/solver.hpp"
