"""Identity and clothes features on one vision transformer."""

from __future__ import annotations

from pathlib import Path

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from faim_core.errors import FaimError
from faim_core.model.architecture import DIMENSIONS, Architecture
from faim_core.model.network import Network, Outputs, make_backbone, make_reliability_head

COLOUR_BLOCK = 2  # later blocks learn to ignore colour, so the tokens after this one are pooled too


class Head(nn.Module):
    """Pools each stripe's tokens by learned attention, and projects the stripes and the class token to a feature."""

    def __init__(self, width: int, stripes: int) -> None:
        super().__init__()
        self.stripes = stripes
        self.attention = nn.Linear(width, 1)
        nn.init.zeros_(self.attention.weight)
        inputs = width * (2 * stripes + 1)
        self.before = nn.BatchNorm1d(inputs)
        self.project = nn.Linear(inputs, DIMENSIONS, bias=False)
        self.after = nn.BatchNorm1d(DIMENSIONS, affine=False)

    def forward(self, summary: Tensor, late: Tensor, early: Tensor) -> Tensor:
        weights = self.attention(late).unflatten(1, (self.stripes, -1)).softmax(2)
        tokens = torch.cat([late, early], 2).unflatten(1, (self.stripes, -1))
        pooled = (weights.transpose(2, 3) @ tokens).flatten(1)
        return self.after(self.project(self.before(torch.cat([pooled, summary], 1)))).float()


class TransformerNetwork(Network):
    def __init__(self, architecture: Architecture, pretrained: bool | Path = False) -> None:
        super().__init__(architecture)
        size = (architecture.height, architecture.width)
        self.backbone = make_backbone(
            architecture.backbone,
            pretrained,
            timm.models.VisionTransformer,
            img_size=size,
            patch_size=architecture.patch,
            num_classes=0,
        )
        if not COLOUR_BLOCK <= architecture.blocks <= len(self.backbone.blocks):
            most = len(self.backbone.blocks)
            raise FaimError(f"{architecture.backbone} has {most} blocks. Set `blocks` from {COLOUR_BLOCK} to {most}.")
        self.backbone.blocks = self.backbone.blocks[: architecture.blocks]
        for block in self.backbone.blocks:  # with so few tokens, plain products train faster on a CPU
            block.attn.fused_attn = torch.cuda.is_available()
        self.identity_head = Head(self.backbone.embed_dim, architecture.stripes)
        self.clothes_head = Head(self.backbone.embed_dim, architecture.stripes)
        self.reliability_head = make_reliability_head()

    def heads(self) -> list[nn.Module]:
        return [self.identity_head, self.clothes_head, self.reliability_head]

    def freeze(self, blocks: int) -> None:
        self.backbone.requires_grad_(False)
        self.backbone.blocks[blocks:].requires_grad_(True)
        self.backbone.norm.requires_grad_(True)

    def analyse(self, crops: Tensor) -> tuple[Outputs, Tensor]:
        backbone = self.backbone
        tokens = backbone.norm_pre(backbone._pos_embed(backbone.patch_embed((crops - self.mean) / self.std)))
        early = backbone.blocks[:COLOUR_BLOCK](tokens)
        late = backbone.norm(backbone.blocks[COLOUR_BLOCK:](early))
        first_patch = backbone.num_prefix_tokens
        early = functional.layer_norm(early[:, first_patch:], [backbone.embed_dim])
        identity = self.identity_head(late[:, 0], late[:, first_patch:], early)
        clothes = self.clothes_head(late[:, 0], late[:, first_patch:], early)
        maps = late[:, first_patch:].transpose(1, 2).unflatten(2, backbone.patch_embed.grid_size)
        return Outputs(identity + clothes, identity, clothes, self.clarity(identity, clothes)), maps
