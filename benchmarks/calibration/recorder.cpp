// Records each kernel launch of the program it is linked to (with -Xlinker --wrap=main), as lines of JSON.
// RECORD_TO names the file. With RECORD_METRICS, a comma-separated list, it records those counters; without, times.
#include <cuda.h>
#include <cuda_runtime.h>
#include <cupti.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

extern "C" int __real_main(int, char**);

#define CHECK(call)                                                         \
    if (int status = (call)) {                                              \
        fprintf(stderr, "recorder: %s failed with %d\n", #call, status);    \
        exit(1);                                                            \
    }
#define PARAMS(type, name) type name = {type##_STRUCT_SIZE}

static FILE* output;
constexpr size_t MOST_LAUNCHES = 1024, BUFFER_BYTES = 8 << 20;

// CUPTI has two clocks for a kernel. The serial one also covers starting it and draining the device.
static CUpti_ActivityKind kernel_kind() {
    return getenv("RECORD_SERIAL") ? CUPTI_ACTIVITY_KIND_KERNEL : CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
}

static void give_buffer(uint8_t** buffer, size_t* size, size_t* most_records) {
    *buffer = static_cast<uint8_t*>(aligned_alloc(8, BUFFER_BYTES));
    *size = BUFFER_BYTES;
    *most_records = 0;
}

static void take_buffer(CUcontext, uint32_t, uint8_t* buffer, size_t, size_t used) {
    CUpti_Activity* record = nullptr;
    while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
        if (record->kind != kernel_kind()) continue;
        auto* k = reinterpret_cast<CUpti_ActivityKernel10*>(record);
        fprintf(output,
                "{\"order\": %u, \"kernel\": \"%s\", \"grid\": [%d, %d, %d], \"block\": [%d, %d, %d], "
                "\"registers\": %d, \"shared_bytes\": %d, \"time_us\": %.3f}\n",
                k->correlationId, k->name, k->gridX, k->gridY, k->gridZ, k->blockX, k->blockY, k->blockZ,
                k->registersPerThread, k->staticSharedMemory + k->dynamicSharedMemory, (k->end - k->start) / 1e3);
    }
    free(buffer);
}

static int record_times(int argc, char** argv) {
    CHECK(cuptiActivityRegisterCallbacks(give_buffer, take_buffer));
    CHECK(cuptiActivityEnable(kernel_kind()));
    int result = __real_main(argc, argv);
    CHECK(cudaDeviceSynchronize());
    CHECK(cuptiActivityFlushAll(1));
    return result;
}

static CUpti_Profiler_Host_Object* open_host(CUcontext context) {
    PARAMS(CUpti_Profiler_Initialize_Params, initialize);
    CHECK(cuptiProfilerInitialize(&initialize));
    PARAMS(CUpti_Device_GetChipName_Params, chip);
    CHECK(cuptiDeviceGetChipName(&chip));
    PARAMS(CUpti_Profiler_GetCounterAvailability_Params, available);
    available.ctx = context;
    CHECK(cuptiProfilerGetCounterAvailability(&available));
    static std::vector<uint8_t> image(available.counterAvailabilityImageSize);
    available.pCounterAvailabilityImage = image.data();
    CHECK(cuptiProfilerGetCounterAvailability(&available));
    PARAMS(CUpti_Profiler_Host_Initialize_Params, host);
    host.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    host.pChipName = chip.pChipName;
    host.pCounterAvailabilityImage = image.data();
    CHECK(cuptiProfilerHostInitialize(&host));
    return host.pHostObject;
}

// Returns the metrics that this chip has.
static std::vector<const char*> add_metrics(CUpti_Profiler_Host_Object* host, const char* list) {
    std::vector<const char*> names;
    std::istringstream words(list);
    for (std::string word; std::getline(words, word, ',');) {
        const char* name = (new std::string(word))->c_str();
        PARAMS(CUpti_Profiler_Host_ConfigAddMetrics_Params, add);
        add.pHostObject = host;
        add.ppMetricNames = &name;
        add.numMetrics = 1;
        if (cuptiProfilerHostConfigAddMetrics(&add) == CUPTI_SUCCESS) names.push_back(name);
        else fprintf(stderr, "recorder: no metric %s\n", name);
    }
    return names;
}

static std::vector<uint8_t> config_image(CUpti_Profiler_Host_Object* host) {
    PARAMS(CUpti_Profiler_Host_GetConfigImageSize_Params, size);
    size.pHostObject = host;
    CHECK(cuptiProfilerHostGetConfigImageSize(&size));
    std::vector<uint8_t> image(size.configImageSize);
    PARAMS(CUpti_Profiler_Host_GetConfigImage_Params, get);
    get.pHostObject = host;
    get.configImageSize = image.size();
    get.pConfigImage = image.data();
    CHECK(cuptiProfilerHostGetConfigImage(&get));
    return image;
}

static std::vector<uint8_t> data_image(CUpti_RangeProfiler_Object* profiler, std::vector<const char*>& names) {
    PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params, size);
    size.pRangeProfilerObject = profiler;
    size.pMetricNames = names.data();
    size.numMetrics = names.size();
    size.maxNumOfRanges = size.maxNumRangeTreeNodes = MOST_LAUNCHES;
    CHECK(cuptiRangeProfilerGetCounterDataSize(&size));
    std::vector<uint8_t> image(size.counterDataSize);
    PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, initialize);
    initialize.pRangeProfilerObject = profiler;
    initialize.counterDataSize = image.size();
    initialize.pCounterData = image.data();
    CHECK(cuptiRangeProfilerCounterDataImageInitialize(&initialize));
    return image;
}

static void write_counters(CUpti_Profiler_Host_Object* host, std::vector<uint8_t>& data, std::vector<const char*>& names) {
    PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params, info);
    info.pCounterDataImage = data.data();
    info.counterDataImageSize = data.size();
    CHECK(cuptiRangeProfilerGetCounterDataInfo(&info));
    for (size_t launch = 0; launch < info.numTotalRanges; launch++) {
        std::vector<double> values(names.size());
        PARAMS(CUpti_Profiler_Host_EvaluateToGpuValues_Params, evaluate);
        evaluate.pHostObject = host;
        evaluate.pCounterDataImage = data.data();
        evaluate.counterDataImageSize = data.size();
        evaluate.rangeIndex = launch;
        evaluate.ppMetricNames = names.data();
        evaluate.numMetrics = names.size();
        evaluate.pMetricValues = values.data();
        CHECK(cuptiProfilerHostEvaluateToGpuValues(&evaluate));
        fprintf(output, "{\"order\": %zu", launch);
        for (size_t i = 0; i < names.size(); i++)
            if (values[i] == values[i]) fprintf(output, ", \"%s\": %.12g", names[i], values[i]);
        fprintf(output, "}\n");
    }
}

static int record_counters(int argc, char** argv, const char* metrics) {
    CHECK(cudaFree(nullptr));
    PARAMS(CUpti_RangeProfiler_Enable_Params, enable);
    void* current_context;  // looked up, so that linking needs no driver
    CHECK(cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &current_context, 12000, cudaEnableDefault));
    CHECK(reinterpret_cast<decltype(&cuCtxGetCurrent)>(current_context)(&enable.ctx));
    CUpti_Profiler_Host_Object* host = open_host(enable.ctx);
    std::vector<const char*> names = add_metrics(host, metrics);
    std::vector<uint8_t> config = config_image(host);
    CHECK(cuptiRangeProfilerEnable(&enable));
    CUpti_RangeProfiler_Object* profiler = enable.pRangeProfilerObject;
    std::vector<uint8_t> data = data_image(profiler, names);

    PARAMS(CUpti_RangeProfiler_SetConfig_Params, set);
    set.pRangeProfilerObject = profiler;
    set.configSize = config.size();
    set.pConfig = config.data();
    set.counterDataImageSize = data.size();
    set.pCounterDataImage = data.data();
    set.range = CUPTI_AutoRange;
    set.replayMode = CUPTI_KernelReplay;
    set.maxRangesPerPass = MOST_LAUNCHES;
    set.numNestingLevels = set.minNestingLevel = set.targetNestingLevel = 1;
    CHECK(cuptiRangeProfilerSetConfig(&set));

    PARAMS(CUpti_RangeProfiler_Start_Params, start);
    PARAMS(CUpti_RangeProfiler_Stop_Params, stop);
    PARAMS(CUpti_RangeProfiler_DecodeData_Params, decode);
    start.pRangeProfilerObject = stop.pRangeProfilerObject = decode.pRangeProfilerObject = profiler;
    CHECK(cuptiRangeProfilerStart(&start));
    int result = __real_main(argc, argv);
    CHECK(cudaDeviceSynchronize());
    CHECK(cuptiRangeProfilerStop(&stop));
    CHECK(cuptiRangeProfilerDecodeData(&decode));
    write_counters(host, data, names);
    return result;
}

extern "C" int __wrap_main(int argc, char** argv) {
    const char *path = getenv("RECORD_TO"), *metrics = getenv("RECORD_METRICS");
    if (!path) return __real_main(argc, argv);
    output = fopen(path, "w");
    CHECK(output == nullptr);
    int result = metrics ? record_counters(argc, argv, metrics) : record_times(argc, argv);
    fclose(output);
    return result;
}
