// All of ReproSparse::Tpetra: results that depend neither on the number of ranks nor on the maps.
#pragma once

#include "reprosparse/tpetra/belos.hpp"
#include "reprosparse/tpetra/operator.hpp"
#include "reprosparse/tpetra/products.hpp"
#include "reprosparse/tpetra/reductions.hpp"
