// The runtime API: graphs. A graph's nodes run one after another, in the stream that launches it.
#include <algorithm>

#include "sw/cudart/copies.h"
#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

using NodeWork = std::vector<Work>;

// Gives a node's work to a stream, as a program would, and returns the error.
using Recorder = std::function<cudaError_t(Context&, cudaStream_t)>;

Graph& graph_of(Context& context, const void* handle) {
  const auto found = context.graphs.find(handle);
  require(found != context.graphs.end());
  return found->second;
}

template <typename Handle>
Handle keep(Context& context, Graph graph) {
  const auto handle = reinterpret_cast<Handle>(++context.handles_created);
  context.graphs[handle] = std::move(graph);
  return handle;
}

// The order in which the nodes were made, but for those that must wait. Throws if there is a cycle.
std::vector<const GraphNode*> running_order(const Graph& graph) {
  std::vector<const GraphNode*> order;
  std::map<cudaGraphNode_t, bool> placed;
  const std::function<void(cudaGraphNode_t)> place = [&](cudaGraphNode_t node) {
    const auto [entry, is_new] = placed.try_emplace(node, false);
    require(is_new || entry->second);
    if (!is_new) return;
    std::ranges::for_each(graph.at(node).after, std::cref(place));
    order.push_back(&graph.at(node));
    entry->second = true;
  };
  for (const auto& entry : graph) place(entry.first);
  return order;
}

// For each node, the positions of those that it waits for.
std::vector<std::set<std::size_t>> shape_of(const Graph& graph) {
  std::map<cudaGraphNode_t, std::size_t> positions;
  for (const auto& entry : graph) positions.emplace(entry.first, positions.size());
  std::vector<std::set<std::size_t>> shape(graph.size());
  for (const auto& [handle, node] : graph) {
    for (cudaGraphNode_t earlier : node.after) shape[positions[handle]].insert(positions[earlier]);
  }
  return shape;
}

NodeWork record(Context& context, const Recorder& recorder) {
  cudaStream_t stream = context.streams.create(false);
  const StreamId id = context.streams.id_of(stream);
  context.streams.captures.begin(id, false, cudaStreamCaptureModeRelaxed);
  const cudaError_t error = recorder(context, stream);
  const Graph chain = error == cudaSuccess ? context.streams.captures.end(id) : Graph{};
  context.streams.destroy(stream);
  require(error == cudaSuccess, error);
  NodeWork work;
  for (const auto& entry : chain) work.push_back(entry.second.work.front());
  return work;
}

Recorder kernel_recorder(const cudaKernelNodeParams* kernel) {
  return [kernel](Context&, cudaStream_t stream) {
    if (kernel == nullptr || kernel->extra != nullptr) return cudaErrorInvalidValue;
    return cudaLaunchKernel(kernel->func, kernel->gridDim, kernel->blockDim, kernel->kernelParams,
                            kernel->sharedMemBytes, stream);
  };
}

cudaError_t add_node(WARPGLASS_NEW_NODE, const Recorder& recorder) {
  return with_context([&](Context& context) {
    Graph& home = graph_of(context, graph);
    require(after != nullptr || after_count == 0);
    require(std::all_of(after, after + after_count,
                        [&](cudaGraphNode_t earlier) { return home.contains(earlier); }));
    cudaGraphNode_t& result = output(node);
    result = append(home, {record(context, recorder), {after, after + after_count}});
  });
}

cudaError_t launch_graph(const void* graph, cudaStream_t stream) {
  return with_context([&](Context& context) {
    for (const GraphNode* node : running_order(graph_of(context, graph))) {
      for (const Work& each : node->work) context.streams.enqueue(stream, each);
    }
  });
}

cudaError_t destroy_graph(const void* graph) {
  return with_context([&](Context& context) { require(context.graphs.erase(graph) != 0); });
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return with_context([&](Context& context) {
    const StreamId id = context.streams.id_of(stream);
    if (id == Streams::kLegacy) {
      refuse("a capture of the default stream",
             "create a stream, or build with --default-stream per-thread",
             cudaErrorStreamCaptureUnsupported);
    }
    context.streams.captures.begin(id, context.streams.is_blocking(stream), mode);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return with_context([&](Context& context) {
    if (graph != nullptr) *graph = nullptr;
    Graph captured = context.streams.captures.end(context.streams.id_of(stream));
    if (graph != nullptr) *graph = keep<cudaGraph_t>(context, std::move(captured));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return with_context([&](Context& context) {
    const StreamId id = context.streams.id_of(stream);
    require(id != Streams::kLegacy || !context.streams.captures.holds_blocking(),
            cudaErrorStreamCaptureImplicit);
    output(status) = context.streams.captures.status(id);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return Session::call([&](Session&) {
    require(unsigned(output(mode)) <= cudaStreamCaptureModeRelaxed);
    std::swap(*mode, Captures::thread_mode);
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return with_context([&](Context& context) {
    require(flags == 0);
    output(graph) = keep<cudaGraph_t>(context, {});
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return with_context([&](Context& context) {
    output(clone) = keep<cudaGraph_t>(context, graph_of(context, graph));
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_context([&](Context& context) {
    const Graph& all = graph_of(context, graph);
    const size_t room = nodes != nullptr ? output(count) : 0;
    auto next = all.begin();
    std::generate_n(nodes, room, [&] { return next != all.end() ? next++->first : nullptr; });
    output(count) = nodes != nullptr ? std::min(room, all.size()) : all.size();
  });
}

cudaError_t cudaGraphAddEmptyNode(WARPGLASS_NEW_NODE) {
  return add_node(node, graph, after, after_count,
                  [](Context&, cudaStream_t) { return cudaSuccess; });
}

cudaError_t cudaGraphAddKernelNode(WARPGLASS_NEW_NODE, const cudaKernelNodeParams* kernel) {
  return add_node(node, graph, after, after_count, kernel_recorder(kernel));
}

cudaError_t cudaGraphAddMemcpyNode(WARPGLASS_NEW_NODE, const cudaMemcpy3DParms* copy) {
  return add_node(node, graph, after, after_count,
                  [&](Context&, cudaStream_t stream) { return cudaMemcpy3DAsync(copy, stream); });
}

cudaError_t cudaGraphAddMemcpyNode1D(WARPGLASS_NEW_NODE, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
  return add_node(node, graph, after, after_count, [&](Context&, cudaStream_t stream) {
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
  });
}

cudaError_t cudaGraphAddMemsetNode(WARPGLASS_NEW_NODE, const cudaMemsetParams* fill) {
  return add_node(node, graph, after, after_count, [&](Context& context, cudaStream_t stream) {
    const unsigned element = output(fill).elementSize;
    require(element == 1 || element == 2 || element == 4);
    const size_t width = fill->width * element;
    cudart::fill(context, {fill->dst, fill->height == 1 ? width : fill->pitch}, fill->value,
                 element, {width, fill->height}, {stream, true});
    return cudaSuccess;
  });
}

cudaError_t cudaGraphAddHostNode(WARPGLASS_NEW_NODE, const cudaHostNodeParams* call) {
  return add_node(node, graph, after, after_count, [&](Context&, cudaStream_t stream) {
    return cudaLaunchHostFunc(stream, output(call).fn, output(call).userData);
  });
}

cudaError_t cudaGraphAddChildGraphNode(WARPGLASS_NEW_NODE, cudaGraph_t child) {
  return add_node(node, graph, after, after_count,
                  [&](Context&, cudaStream_t stream) { return launch_graph(child, stream); });
}

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* kinds,
                                        size_t count) {
  return with_context([&](Context& context) {
    Graph& home = graph_of(context, graph);
    require(kinds == nullptr, cudaErrorNotSupported);
    require(count == 0 || (from != nullptr && to != nullptr));
    for (size_t i = 0; i < count; ++i) require(home.contains(from[i]) && home.contains(to[i]));
    for (size_t i = 0; i < count; ++i) home[to[i]].after.push_back(from[i]);
  });
}

// The flags concern kinds of node that there are not.
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  return with_context([&](Context& context) {
    running_order(graph_of(context, graph));
    output(executable) = keep<cudaGraphExec_t>(context, graph_of(context, graph));
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* kernel) {
  return with_context([&](Context& context) {
    Graph& graph = graph_of(context, executable);
    require(graph.contains(node));
    graph[node].work = record(context, kernel_recorder(kernel));
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  return with_context([&](Context& context) {
    Graph& old = graph_of(context, executable);
    const Graph& fresh = graph_of(context, graph);
    const bool fits = shape_of(old) == shape_of(fresh);
    output(outcome) = {fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged};
    require(fits, cudaErrorGraphExecUpdateFailure);
    auto next = fresh.begin();
    for (auto& entry : old) entry.second.work = next++->second.work;
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return launch_graph(executable, stream);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy_graph(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return destroy_graph(executable); }

}  // extern "C"
}  // namespace warpglass::cudart
