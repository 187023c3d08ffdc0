// Calls for ctest to read the log of.
#include "workload.hpp"

SCENARIO(two_products) {
    Workload<double> workload(7);
    workload.multiply();
    workload.multiply();
}
